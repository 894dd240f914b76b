import type { ReadOnlyReason, Settings } from "./settings-schema.ts"

// Only types are re-exported, so that importing this file does not load zod before the first frame.
export type { Effort, Settings } from "./settings-schema.ts"

export const DEFAULT_MAX_COST_USD = 10

/** Says to the user why the run may not edit its target. */
export function describeReadOnly(readOnly: ReadOnlyReason): string {
  return readOnly.kind === "author-fixes" ? "The agent that asked for this review does the fixing" : readOnly.message
}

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
  fixMinors: false,
  interactive: false,
  hasModel: false,
  readOnly: null,
  briefing: "",
  focus: "",
  commands: true,
  web: true,
  suggest: false,
  trustRecords: false,
  commit: false,
  artifacts: null,
}
