import { accessSync, constants, mkdirSync } from "node:fs"
import { resolve } from "node:path"
import { messageOf, UserError } from "../engine/base/errors.ts"
import type { Settings } from "../engine/schema/settings.ts"
import type { Invocation } from "./commands.ts"
import { isInteractive } from "./terminal.ts"

/**
 * Turns flags into run settings. Flags that were not given are left out, so that a resumed run keeps its own values.
 * `fix` is always set, because permission to edit must be given each time.
 */
export function settingsOf(invocation: Invocation): Partial<Settings> {
  const { workflow, depth, reviewers, backend, model, effort, fix = false, ...flags } = invocation.flags
  if (flags.commands && flags["no-commands"]) {
    throw new UserError("--commands and --no-commands contradict each other. Give one of them.")
  }
  const fixMinors = flags["fix-minors"] ?? false
  const given = {
    workflow,
    depth,
    reviewers,
    backend,
    model,
    effort,
    commands: flags["no-commands"] ? false : flags.commands,
    web: flags["no-web"] && false,
    focus: flags.focus,
    suggest: flags.suggest,
    trustRecords: flags["trust-records"],
    commit: flags.commit,
    maxRounds: flags["max-rounds"],
    maxCost: flags["max-cost"],
    artifacts: artifactsFolder(invocation),
  }
  return {
    ...Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined)),
    fix: fix || fixMinors,
    fixMinors,
    interactive: isInteractive(invocation),
  }
}

/** Creates the `--artifacts` folder up front, so that an unwritable one is refused before any money is spent. */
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

/** The workflow of a review of code. */
export function codeWorkflow({ flags: { workflow } }: Invocation): string {
  if (workflow === undefined || workflow === "quick") return workflow ?? "code"
  throw new UserError(`--workflow ${workflow} is for plans. Code takes only --workflow quick.`)
}
