import type { Document, Snapshot, TargetRef } from "../../engine/schema/target.ts"
import type { Conversation, ConversationTurn, RequestResult, ReviewRequest } from "./schema.ts"

export const DEFAULT_ROUNDS = 3

export function nextTurnId(turns: readonly ConversationTurn[]): number {
  return (turns.at(-1)?.id ?? 0) + 1
}

export function lastTurnId({ turns }: Conversation): number {
  return turns.at(-1)?.id ?? 0
}

export function withTurn(conversation: Conversation, turn: Omit<ConversationTurn, "id" | "at">): Conversation {
  const { turns } = conversation
  return { ...conversation, turns: [...turns, { id: nextTurnId(turns), ...turn, at: Date.now() }] }
}

export function withRequest(conversation: Conversation, change: Partial<ReviewRequest>): Conversation {
  return { ...conversation, request: { ...conversation.request, ...change } }
}

/** The turns about the current piece of work, without those from before `startAfresh`. */
export function currentTurns({ turns, since }: Conversation): ConversationTurn[] {
  return turns.filter(({ id }) => id > since)
}

export function lastMessageId(conversation: Conversation): number {
  return currentTurns(conversation).findLast(({ kind }) => kind === "message")?.id ?? 0
}

export function roundLimitOf({ request }: Conversation): number {
  return request.options.maxRounds ?? DEFAULT_ROUNDS
}

export function isOutOfRounds(conversation: Conversation): boolean {
  return conversation.rounds >= roundLimitOf(conversation)
}

export function isPass(result: Pick<RequestResult, "status"> | null): boolean {
  return result?.status === "passed" || result?.status === "conditional"
}

export function feedbackOf({ turns, request }: Conversation): string {
  return turns.find(({ id }) => id === request.result?.turn)?.text ?? ""
}

/** Whether the request has ended and the caller has been told how. */
export function isDelivered({ toldUpTo, request: { stage, turn, answer, result } }: Conversation): boolean {
  return stage === "done" && toldUpTo >= Math.max(turn, answer?.turn ?? 0, result?.turn ?? 0)
}

/** The user's answers that the caller has not been told of yet. */
export function undeliveredAnswers(conversation: Conversation): ConversationTurn[] {
  return currentTurns(conversation).filter(({ id, kind }) => kind === "answer" && id > conversation.toldUpTo)
}

/** Whether the review must run in the caller's process, so that an inbox leaves it alone. */
export function isWithCaller({ stage }: ReviewRequest): boolean {
  return stage === "caller-reviews" || stage === "caller-concludes"
}

/** What the inbox shows of a request: the text of a plan, or the list of files that a diff changes. */
export function displayedDocuments(target: TargetRef, { documents, diff }: Snapshot): Document[] {
  if (target.kind === "plan") return documents
  const paths = (diff?.files ?? documents).map(({ path }) => `- \`${path}\``)
  return [{ path: target.label, text: `Changed files:\n\n${paths.join("\n")}\n` }]
}
