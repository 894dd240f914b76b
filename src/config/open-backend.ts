import { provisional } from "../backends/provisional.ts"
import { within } from "../backends/waiting.ts"
import type { Backend } from "../engine/schema/backend.ts"
import type { Settings } from "../engine/schema/settings.ts"
import { assemble } from "./assemble.ts"
import type { Setup } from "./connect.ts"
import { loginsAnswered } from "./programs.ts"
import { routesOf } from "./routes.ts"

/** The first line of a headless run names the billing, and cannot be corrected as a header can. */
const FIRST_LINE_MS = 2000

/** A program may take seconds to tell of its login. The first frame does not wait for that. */
export async function openBackend(settings: Partial<Settings>, setup: Setup): Promise<Backend | undefined> {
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
  if (!settings.interactive) await within(FIRST_LINE_MS, answered)
  return backend
}
