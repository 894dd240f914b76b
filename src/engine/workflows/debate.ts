import type { Workflow } from "./workflow.ts"

export const debate: Workflow = {
  reviewers: () => ["critic"],
  blocksAt: "blocker",
  maxRounds: 5,
  gate: false,
  reviewsFixes: false,
  probes: true,
  demandsProof: true,
  definesSuccess: true,
  userEditsBlock: true,
  givesGo: true,
}
