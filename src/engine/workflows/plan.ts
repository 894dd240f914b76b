import type { Depth } from "../schema/target.ts"
import type { Workflow } from "./workflow.ts"

export function planReviewers(depth: Depth): string[] {
  return ["structural", "adversarial", ...(depth === "light" ? [] : ["skeptic"])]
}

export const plan: Workflow = {
  reviewers: planReviewers,
  blocksAt: "major",
  maxRounds: 5,
  gate: true,
  reviewsFixes: true,
}
