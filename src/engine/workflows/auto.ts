import type { Workflow } from "./workflow.ts"

export const auto: Workflow = {
  reviewers: () => ["structural", "adversarial"],
  blocksAt: "minor",
  maxRounds: null,
  gate: true,
  reviewsFixes: false,
  unattended: true,
  decays: true,
  adapts: true,
}
