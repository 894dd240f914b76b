import type { Conversation, Request, Result, Turn } from "./schema.ts"

export const DEFAULT_ROUNDS = 3

export function nextTurnId(turns: readonly Turn[]): number {
  return (turns.at(-1)?.id ?? 0) + 1
}

export function lastTurnId({ turns }: Conversation): number {
  return turns.at(-1)?.id ?? 0
}

export function withTurn(conversation: Conversation, turn: Omit<Turn, "id" | "at">): Conversation {
  const { turns } = conversation
  return { ...conversation, turns: [...turns, { id: nextTurnId(turns), ...turn, at: Date.now() }] }
}

export function withRequest(conversation: Conversation, change: Partial<Request>): Conversation {
  return { ...conversation, request: { ...conversation.request, ...change } }
}

/** The turns about the present piece of work. */
export function currentTurns({ turns, since }: Conversation): Turn[] {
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

export function isPass(result: Pick<Result, "status"> | null): boolean {
  return result?.status === "passed" || result?.status === "conditional"
}

export function feedbackOf({ turns, request }: Conversation): string {
  return turns.find(({ id }) => id === request.result?.turn)?.text ?? ""
}

/** The caller has been told how its request ended. */
export function isDelivered({ toldUpTo, request: { stage, turn, answer, result } }: Conversation): boolean {
  return stage === "done" && toldUpTo >= Math.max(turn, answer?.turn ?? 0, result?.turn ?? 0)
}

/** What the user has said, and the caller has yet to hear. */
export function unheardAnswers(conversation: Conversation): Turn[] {
  return currentTurns(conversation).filter(({ id, kind }) => kind === "answer" && id > conversation.toldUpTo)
}

/** No inbox takes the review in these stages. */
export function isWithCaller({ stage }: Request): boolean {
  return stage === "caller-reviews" || stage === "caller-concludes"
}
