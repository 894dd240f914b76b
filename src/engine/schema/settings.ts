import type { Settings } from "./settings-schema.ts"

// Types only, which keeps zod off the way to the first frame.
export type { Effort, Settings } from "./settings-schema.ts"

export const DEFAULT_MAX_COST_USD = 10

/** `readOnly` for a review that a coding agent asked for. */
export const AUTHOR_FIXES = "The agent that asked for this review does the fixing"

export const DEFAULT_SETTINGS: Settings = {
  workflow: "plan",
  depth: null,
  reviewers: null,
  maxRounds: null,
  roundCap: null,
  maxCost: DEFAULT_MAX_COST_USD,
  backend: null,
  model: null,
  effort: null,
  fix: false,
  interactive: false,
  hasModel: false,
  readOnly: null,
  briefing: "",
  commit: false,
  artifacts: null,
}
