import { z } from "zod"
import { EXIT_CODES, type Status } from "../../engine/rules/outcome.ts"
import { Comment } from "../../engine/schema/comment.ts"
import { Effort } from "../../engine/schema/settings.ts"
import { Depth, Document, TargetRef } from "../../engine/schema/target.ts"

export const CONVERSATION_FORMAT = 1

export const RequestType = z.enum(["plan_review", "plan_approval", "code_review"])
export type RequestType = z.infer<typeof RequestType>

/** One entry in a conversation's history. The `author` is the coding agent, which is also called the caller. */
export const ConversationTurn = z.object({
  id: z.number(),
  role: z.enum(["author", "reviewer", "user"]),
  /**
   * A `message` is something the author says outside a submission. A `notice` reports a review that reached no verdict.
   * `consent` is the user's yes to starting a review, given without a note.
   */
  kind: z.enum(["submission", "message", "verdict", "notice", "answer", "consent"]),
  text: z.string(),
  at: z.number(),
})
export type ConversationTurn = z.infer<typeof ConversationTurn>

/** The caller's flags and configuration. They are stored with the request because the inbox may run the review. */
export const ReviewOptions = z.object({
  /** A request is reviewed by the usual workflow of its kind, unless `quick` is asked for. */
  workflow: z.literal("quick").optional(),
  commands: z.boolean().optional(),
  web: z.boolean().optional(),
  depth: Depth.nullish(),
  reviewers: z.array(z.string()).nullish(),
  maxRounds: z.number().nullish(),
  maxCost: z.number().optional(),
  backend: z.string().nullish(),
  model: z.string().nullish(),
  effort: Effort.nullish(),
})
export type ReviewOptions = z.infer<typeof ReviewOptions>

/** How a request's review ended. */
export const RequestResult = z.object({
  /** The id of the turn that holds the feedback. */
  turn: z.number(),
  status: z.enum(Object.keys(EXIT_CODES) as Status[]),
  reason: z.string(),
  /** The findings that the feedback hands to the author. */
  findings: z.array(z.object({ id: z.string(), title: z.string(), blocks: z.boolean() })),
})
export type RequestResult = z.infer<typeof RequestResult>

/** Where a request stands, which decides whether the caller's process or the inbox acts next. */
export const RequestStage = z.enum([
  /** Waits for the user's yes or no. */
  "asking",
  /** Under review: in the inbox if one is open, and otherwise headless in the caller's process. */
  "review",
  /** Under review in the caller's process, because the inbox cannot reach the caller's model. */
  "caller-reviews",
  /** Reviewed headless, and handed to the inbox for the user to triage. */
  "triage",
  /** Triaged in an inbox that cannot reach the model, so the caller's process makes the remaining calls. */
  "caller-concludes",
  /** The hook's review is over, and the user may approve the plan. */
  "deciding",
  "done",
])
export type RequestStage = z.infer<typeof RequestStage>

/** One submission of a plan or a diff by a coding agent. */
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
  /** A hash of the caller's models, servers and accounts. Null if it has none, and then the inbox may use its own. */
  access: z.string().nullable(),
  /** The hash of the text as it was submitted or, once a review has ended, as it was reviewed. */
  sha256: z.string(),
  documents: z.array(Document),
  /** The documents of the last submission whose text was different. */
  previous: z.array(Document),
  /** The user's comments that have yet to be sent. An answer takes them into its note. */
  comments: z.array(Comment.extend({ id: z.string() })).default([]),
  stage: RequestStage,
  answer: z.object({ turn: z.number(), accepted: z.boolean(), note: z.string() }).nullable(),
  result: RequestResult.nullable(),
  /** True if an approval lapsed: the text changed before the caller heard of it, and the caller was told so. */
  lapsed: z.boolean(),
  at: z.number(),
})
export type ReviewRequest = z.infer<typeof ReviewRequest>
export type RequestTarget = Pick<ReviewRequest, "target" | "range">

/** Everything that a review's result depends on. While it stays the same, the review is not paid for again. */
export const ReviewInputs = z.object({
  /** The hash of the plan or diff. */
  text: z.string(),
  /** The id of the author's last message. */
  message: z.number(),
  /** A hash of the rest of the repository, the spec, the choice of reviewers and models, and the user's words. */
  world: z.string(),
})
export type ReviewInputs = z.infer<typeof ReviewInputs>

/** The stored exchange between a coding agent, the reviewers and the user. Only its latest request is kept. */
export const Conversation = z.object({
  format: z.literal(CONVERSATION_FORMAT),
  id: z.string(),
  root: z.string(),
  /** The coding agent's name, as it gave it. */
  agent: z.string(),
  turns: z.array(ConversationTurn),
  /** The turns up to this id were about other work, and no reviewer is shown them. */
  since: z.number(),
  /** The id of the last turn that the caller has been told of. */
  toldUpTo: z.number(),
  /** The number of blocked submissions since the last pass. */
  rounds: z.number(),
  run: z
    .object({
      id: z.string(),
      target: TargetRef,
      /** The turn of the request that the run was last opened for. */
      turn: z.number(),
      /** The inputs that the run last reviewed. The field keeps the name that format 1 stores. */
      basis: ReviewInputs,
      /** The findings that the author was told of. Its next revision counts as their fix. */
      awaitingFix: z.array(z.string()),
    })
    .nullable(),
  request: ReviewRequest,
})
export type Conversation = z.infer<typeof Conversation>
