import type { Settings } from "../engine/run/settings.ts"
import type { Invocation } from "./commands.ts"
import { isInteractive } from "./terminal.ts"

/** Only what the user passed, so that a resumed run keeps the rest. Leave to edit is given anew each time. */
export function settingsOf(invocation: Invocation): Partial<Settings> {
  const { workflow, depth, reviewers, backend, model, fix = false, ...flags } = invocation.flags
  const given = {
    workflow,
    depth,
    reviewers,
    backend,
    model,
    maxRounds: flags["max-rounds"],
    maxCost: flags["max-cost"],
  }
  return {
    ...Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined)),
    fix,
    interactive: isInteractive(invocation),
  }
}
