import { z } from "zod"
import { Claim, Verdict } from "./findings.ts"

export const ProposedEdit = z.object({ finding: z.string(), path: z.string(), old: z.string(), new: z.string() })
export type ProposedEdit = z.infer<typeof ProposedEdit>

export const Question = z.object({ question: z.string(), options: z.array(z.string()) })
export type Question = z.infer<typeof Question>

export const Tier = z.enum(["T0", "T1", "T2"])
export type Tier = z.infer<typeof Tier>

/** Everything that one complete call returned. Parts that its role does not produce are empty. */
export const Answer = z.object({
  summary: z.string(),
  findings: z.array(Claim),
  verdict: Verdict.nullable(),
  edits: z.array(ProposedEdit),
  questions: z.array(Question),
  tier: Tier.nullable(),
  /** Why an edit of its last response was left out. */
  refusal: z.string().optional(),
})
export type Answer = z.infer<typeof Answer>

/** What the agent really ran or was shown by a search, against which its evidence is checked. */
export interface Observation {
  kind: "command" | "url"
  source: string
  text: string
}

export const Failure = z.object({
  kind: z.enum(["auth", "usage-limit", "spend-limit", "too-long", "unavailable", "refused", "incomplete", "cancelled"]),
  /** Names the cause and the way out. Never holds a credential. */
  message: z.string(),
})
export type Failure = z.infer<typeof Failure>

export const Usage = z.object({
  input: z.number(),
  cacheRead: z.number(),
  cacheWrite: z.number(),
  output: z.number(),
  /** Null where the price is unknown. */
  costUsd: z.number().nullable(),
})
export type Usage = z.infer<typeof Usage>
