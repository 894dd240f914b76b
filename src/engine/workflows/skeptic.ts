import type { Workflow } from "./workflow.ts"

export const skeptic: Workflow = {
  reviewers: () => ["skeptic"],
  blocksAt: "major",
  maxRounds: 6,
  gate: false,
  reviewsFixes: false,
  // The writer and the reviewer are never the same model, so that they do not share a blind spot.
  tiers: {
    T0: { writer: "sonnet", reviewer: "opus", maxRounds: 3 },
    T1: { writer: "sonnet", reviewer: "opus", maxRounds: 3 },
    T2: { writer: "opus", reviewer: "sonnet", maxRounds: 6 },
  },
}
