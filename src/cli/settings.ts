import { accessSync, constants, mkdirSync } from "node:fs"
import { resolve } from "node:path"
import { messageOf, UserError } from "../engine/base/errors.ts"
import type { Settings } from "../engine/schema/settings.ts"
import type { Invocation } from "./commands.ts"
import { isInteractive } from "./terminal.ts"

/** Only what the user passed, so that a resumed run keeps the rest. Leave to edit is given anew each time. */
export function settingsOf(invocation: Invocation): Partial<Settings> {
  const { workflow, depth, reviewers, backend, model, effort, fix = false, ...flags } = invocation.flags
  const given = {
    workflow,
    depth,
    reviewers,
    backend,
    model,
    effort,
    commit: flags.commit,
    maxRounds: flags["max-rounds"],
    maxCost: flags["max-cost"],
    artifacts: artifactsFolder(invocation),
  }
  return {
    ...Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined)),
    fix,
    interactive: isInteractive(invocation),
  }
}

/** Made at once, so that a folder that cannot be written is refused before any money is spent. */
export function artifactsFolder({ flags, cwd }: Invocation): string | undefined {
  if (flags.artifacts === undefined) return undefined
  const folder = resolve(cwd, flags.artifacts)
  try {
    mkdirSync(folder, { recursive: true })
    accessSync(folder, constants.W_OK)
    return folder
  } catch (error) {
    throw new UserError(`--artifacts ${flags.artifacts} is no folder that can be written (${messageOf(error)}).`)
  }
}
