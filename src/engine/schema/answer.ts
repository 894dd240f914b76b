import { z } from "zod"
import { Claim, Verdict } from "./findings.ts"

/** An edit as an agent submits it: it replaces `old` with `new` in one file, to fix `finding`. */
export const ProposedEdit = z.object({ finding: z.string(), path: z.string(), old: z.string(), new: z.string() })
export type ProposedEdit = z.infer<typeof ProposedEdit>

export const Question = z.object({ question: z.string(), options: z.array(z.string()) })
export type Question = z.infer<typeof Question>

/** How demanding the classifier judges a plan to be, from T0 (least) to T2 (most). */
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
  /** The back end and model that the call was given to. */
  model: z.string().optional(),
  /** Why an edit in the agent's last response was refused. */
  refusal: z.string().optional(),
})
export type Answer = z.infer<typeof Answer>

/** A command's output or a search result that the agent really saw. Its evidence is checked against these. */
export interface Observation {
  kind: "command" | "url"
  source: string
  text: string
}

/** Why a call ended without an answer. */
export const Failure = z.object({
  kind: z.enum(["auth", "usage-limit", "spend-limit", "too-long", "unavailable", "refused", "incomplete", "cancelled"]),
  /** Names the cause and what to do about it. It never holds a credential. */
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
