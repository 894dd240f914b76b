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

/** One reviewer who covers everything, at about the price of one prompt. */
export const quick: Workflow = {
  reviewers: () => ["skeptic"],
  blocksAt: "major",
  maxRounds: 3,
  gate: false,
  reviewsFixes: false,
  looksOnce: true,
  prompts: { skeptic: "quick" },
}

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

export const skeptic: Workflow = {
  reviewers: () => ["skeptic"],
  blocksAt: "major",
  maxRounds: 6,
  gate: false,
  reviewsFixes: false,
  // The writer and the reviewer are never the same model, so that they do not share a blind spot.
  tiers: {
    T0: { writer: "standard", reviewer: "large", maxRounds: 3 },
    T1: { writer: "standard", reviewer: "large", maxRounds: 3 },
    T2: { writer: "large", reviewer: "standard", maxRounds: 6 },
  },
}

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
