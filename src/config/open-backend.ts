import { provisional } from "../backends/provisional.ts"
import { waitAtMost } from "../backends/waiting.ts"
import type { Backend } from "../engine/schema/backend.ts"
import type { Settings } from "../engine/schema/settings.ts"
import { assemble } from "./assemble.ts"
import type { ConfigContext } from "./connect.ts"
import { loginsAnswered } from "./programs.ts"
import { routesOf } from "./routes.ts"

/** How long a headless run waits for logins. Its first line names the billing and cannot be corrected later. */
const FIRST_LINE_MS = 2000

/** Opens the back end for a run. A program may take seconds to report its login, so the choice may be provisional. */
export async function openBackend(settings: Partial<Settings>, setup: ConfigContext): Promise<Backend | undefined> {
  const open = async (onGuess?: () => void): Promise<Backend | undefined> => {
    const routes = await routesOf(settings, { ...setup, onGuess })
    return routes && assemble(routes, setup)
  }
  let isGuess = false
  const guess = (): void => {
    isGuess = true
  }
  // Whether `auto` may start without a round limit depends on the back end.
  const presumed = await open(settings.workflow === "auto" ? undefined : guess)
  if (!presumed) return undefined
  const choice = Promise.resolve(isGuess ? open() : presumed).then(
    (sure) => sure ?? presumed,
    () => presumed,
  )
  const backend = isGuess ? provisional(presumed, choice) : presumed
  const answered = choice.then(() => loginsAnswered(setup))
  if (!settings.interactive) await waitAtMost(FIRST_LINE_MS, answered)
  return backend
}
