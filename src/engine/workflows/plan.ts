import type { Workflow } from "./workflow.ts"

export const plan: Workflow = {
  reviewers: (depth) => ["structural", "adversarial", ...(depth === "light" ? [] : ["skeptic"])],
  blocksAt: "major",
  maxRounds: 5,
  gate: true,
  reviewsFixes: true,
}
