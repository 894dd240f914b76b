import { z } from "zod"
import { EXIT_CODES, type Status } from "../../engine/rules/outcome.ts"
import { Effort } from "../../engine/schema/settings-schema.ts"
import { Depth, Document, TargetRef } from "../../engine/schema/target-schema.ts"

export const CONVERSATION_FORMAT = 1

export const RequestType = z.enum(["plan_review", "plan_approval", "code_review"])
export type RequestType = z.infer<typeof RequestType>

export const ConversationTurn = z.object({
  id: z.number(),
  role: z.enum(["author", "reviewer", "user"]),
  /**
   * A `message` is the author's word outside a submission. A `notice` tells of a review without a verdict.
   * `consent` lets a review start, and says nothing else.
   */
  kind: z.enum(["submission", "message", "verdict", "notice", "answer", "consent"]),
  text: z.string(),
  at: z.number(),
})
export type ConversationTurn = z.infer<typeof ConversationTurn>

/** The caller's flags and configuration, which travel with the request because the inbox may be the one to review it. */
export const ReviewOptions = z.object({
  depth: Depth.nullish(),
  reviewers: z.array(z.string()).nullish(),
  maxRounds: z.number().nullish(),
  maxCost: z.number().optional(),
  backend: z.string().nullish(),
  model: z.string().nullish(),
  effort: Effort.nullish(),
})
export type ReviewOptions = z.infer<typeof ReviewOptions>

export const RequestResult = z.object({
  /** The id of the turn that holds the feedback. */
  turn: z.number(),
  status: z.enum(Object.keys(EXIT_CODES) as Status[]),
  reason: z.string(),
  /** The findings that the feedback hands to the author. */
  findings: z.array(z.object({ id: z.string(), title: z.string(), blocks: z.boolean() })),
})
export type RequestResult = z.infer<typeof RequestResult>

export const RequestStage = z.enum([
  /** Waits for the user's yes or no. */
  "asking",
  /** In the inbox if one is open, else headless. */
  "review",
  /** Headless, since the inbox does not reach the caller's model. */
  "caller-reviews",
  /** Reviewed headless, and handed to the inbox. */
  "triage",
  /** Triaged in an inbox that does not reach the model, so the caller makes the last calls. */
  "caller-concludes",
  /** The hook's review is over, and the user may approve the plan. */
  "deciding",
  "done",
])
export type RequestStage = z.infer<typeof RequestStage>

export const ReviewRequest = z.object({
  /** The id of the turn that submitted it. */
  turn: z.number(),
  type: RequestType,
  mode: z.enum(["manual", "auto", "hook"]),
  description: z.string(),
  target: TargetRef,
  /** The git range as the caller wrote it. */
  range: z.string().nullable(),
  options: ReviewOptions,
  /** A hash of the caller's models and of how it reaches them. Null if it has none, and any will do. */
  access: z.string().nullable(),
  /** Of the text as submitted, and after a review as reviewed. */
  sha256: z.string(),
  documents: z.array(Document),
  /** The last version that differed. */
  previous: z.array(Document),
  stage: RequestStage,
  answer: z.object({ turn: z.number(), accepted: z.boolean(), note: z.string() }).nullable(),
  result: RequestResult.nullable(),
  /** In place of a yes, the caller was told that the text had changed. */
  lapsed: z.boolean(),
  at: z.number(),
})
export type ReviewRequest = z.infer<typeof ReviewRequest>
export type RequestTarget = Pick<ReviewRequest, "target" | "range">

/** All that a review depends on. While it stays the same, nothing is paid for again. */
export const ReviewInputs = z.object({
  text: z.string(),
  /** The id of the author's last message. */
  message: z.number(),
  /** A hash of the rest of the repository, the spec, the choice of reviewers and models, and the user's words. */
  world: z.string(),
})
export type ReviewInputs = z.infer<typeof ReviewInputs>

export const Conversation = z.object({
  format: z.literal(CONVERSATION_FORMAT),
  id: z.string(),
  root: z.string(),
  /** What the caller calls itself. */
  agent: z.string(),
  turns: z.array(ConversationTurn),
  /** The turns up to this id were about other work, and no reviewer is shown them. */
  since: z.number(),
  /** The id of the last turn that the caller has been told of. */
  toldUpTo: z.number(),
  /** Blocked submissions since the last pass. */
  rounds: z.number(),
  run: z
    .object({
      id: z.string(),
      target: TargetRef,
      /** The request that it was last opened for. */
      turn: z.number(),
      basis: ReviewInputs,
      /** The findings that the author's next revision counts as the fix of. */
      awaitingFix: z.array(z.string()),
    })
    .nullable(),
  request: ReviewRequest,
})
export type Conversation = z.infer<typeof Conversation>
