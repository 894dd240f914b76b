import { z } from "zod"
import { Effort } from "../../engine/run/settings.ts"
import { Depth, Document, type Snapshot, TargetRef } from "../../engine/run/target.ts"

export const CONVERSATION_FORMAT = 1
export const DEFAULT_ROUNDS = 3

export const RequestType = z.enum(["plan_review", "plan_approval", "code_review"])
export type RequestType = z.infer<typeof RequestType>

export const Turn = z.object({
  id: z.number(),
  role: z.enum(["author", "reviewer", "user"]),
  /** A `message` is the author's word outside a submission. A `notice` tells of a review without a verdict. */
  kind: z.enum(["submission", "message", "verdict", "notice", "answer"]),
  text: z.string(),
  at: z.number(),
})
export type Turn = z.infer<typeof Turn>

/** The caller's flags, which travel with the request because the inbox may be the one to review it. */
export const Options = z.object({
  depth: Depth.nullish(),
  reviewers: z.array(z.string()).nullish(),
  maxRounds: z.number().nullish(),
  maxCost: z.number().optional(),
  backend: z.string().nullish(),
  model: z.string().nullish(),
  effort: Effort.nullish(),
})
export type Options = z.infer<typeof Options>

export const Result = z.object({
  status: z.enum(["passed", "conditional", "clean", "blocked", "paused", "unreviewed", "error"]),
  reason: z.string(),
  feedback: z.string(),
  /** The part of the feedback that lists findings and notes, without the verdict and what to do next. */
  lists: z.string(),
  /** The findings that the feedback hands to the author. */
  findings: z.array(z.object({ id: z.string(), title: z.string(), blocks: z.boolean() })),
})
export type Result = z.infer<typeof Result>

export const Stage = z.enum([
  /** Waits for the user's yes or no. */
  "asking",
  /** In the inbox if one is open, else headless. */
  "review",
  /** Headless, since the inbox has no model. */
  "screen",
  /** Reviewed headless, and handed to the inbox. */
  "triage",
  /** Triaged in an inbox without a model, so the caller makes the last calls. */
  "finish",
  /** The hook's review is over, and the user may approve the plan. */
  "deciding",
  "done",
])
export type Stage = z.infer<typeof Stage>

export const Request = z.object({
  /** The id of the turn that submitted it. */
  turn: z.number(),
  type: RequestType,
  mode: z.enum(["manual", "auto", "hook"]),
  description: z.string(),
  target: TargetRef,
  /** The git range as the caller wrote it. */
  range: z.string().nullable(),
  options: Options,
  /** Of the text as submitted, and after a review as reviewed. */
  sha256: z.string(),
  documents: z.array(Document),
  /** The last version that differed. */
  previous: z.array(Document),
  stage: Stage,
  /** `heard` once the caller has been told of it, which for a review is before the result. */
  answer: z.object({ accepted: z.boolean(), note: z.string(), heard: z.boolean().optional() }).nullable(),
  result: Result.nullable(),
  /** The caller has been told how it ended. Until then, submitting it again only picks it up. */
  delivered: z.boolean(),
  at: z.number(),
})
export type Request = z.infer<typeof Request>

/** All that a review depends on. While it stays the same, nothing is paid for again. */
export const Basis = z.object({
  text: z.string(),
  /** The id of the author's last message. */
  message: z.number(),
  /** A hash of the rest of the repository, the spec, the choice of reviewers and the user's words. */
  world: z.string(),
})
export type Basis = z.infer<typeof Basis>

export const Conversation = z.object({
  format: z.literal(CONVERSATION_FORMAT),
  id: z.string(),
  root: z.string(),
  /** What the caller calls itself. */
  agent: z.string(),
  turns: z.array(Turn),
  /** Blocked submissions since the last pass. */
  rounds: z.number(),
  /** `turn` is the request that the run was last opened for. */
  run: z.object({ id: z.string(), target: TargetRef, turn: z.number(), basis: Basis }).nullable(),
  /** The findings that the author has been told of. Its next revision counts as their fix. */
  given: z.array(z.string()),
  request: Request,
})
export type Conversation = z.infer<typeof Conversation>

export function nextTurnId(turns: readonly Turn[]): number {
  return (turns.at(-1)?.id ?? 0) + 1
}

export function withTurn(conversation: Conversation, turn: Omit<Turn, "id" | "at">): Conversation {
  const { turns } = conversation
  return { ...conversation, turns: [...turns, { id: nextTurnId(turns), ...turn, at: Date.now() }] }
}

export function withRequest(conversation: Conversation, change: Partial<Request>): Conversation {
  return { ...conversation, request: { ...conversation.request, ...change } }
}

export function lastMessageId({ turns }: Conversation): number {
  return turns.findLast(({ kind }) => kind === "message")?.id ?? 0
}

export function roundLimitOf({ request }: Conversation): number {
  return request.options.maxRounds ?? DEFAULT_ROUNDS
}

export function isOutOfRounds(conversation: Conversation): boolean {
  return conversation.rounds >= roundLimitOf(conversation)
}

export function isPass(result: Pick<Result, "status"> | null): boolean {
  return result?.status === "passed" || result?.status === "conditional"
}

/** What the inbox shows of a request: a plan's text, and of code only which files it touches. */
export function shownOf(target: TargetRef, { documents, diff }: Snapshot): Document[] {
  if (target.kind === "plan") return documents
  const paths = (diff?.files ?? documents).map(({ path }) => `- \`${path}\``)
  return [{ path: target.label, text: `Changed files:\n\n${paths.join("\n")}\n` }]
}
