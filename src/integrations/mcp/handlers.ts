import { UserError } from "../../engine/base/errors.ts"
import { withoutVerdict } from "../conversation/feedback.ts"
import { callerName, isProcessRunning } from "../conversation/process-locks.ts"
import { isOutdated } from "../conversation/review-inputs.ts"
import { lastTurnId, withTurn } from "../conversation/rules.ts"
import type { Conversation, ReviewOptions } from "../conversation/schema.ts"
import type { Conversations } from "../conversation/store.ts"
import { submit } from "../conversation/submit.ts"
import { markDelivered, withdraw } from "../conversation/transitions.ts"
import type { BackgroundRequests, McpCall } from "./background-requests.ts"
import { autoReply, type McpReply, manualReply, readReply } from "./replies.ts"
import { requestTargetOf } from "./target.ts"
import type { ConversationInput, ReadInput, RequestInput } from "./tools.ts"

export interface McpHost {
  cwd: string
  root: string
  options: ReviewOptions
  conversations: Conversations
  background: BackgroundRequests
  /** The conversations that this server's client has submitted to. */
  own: Set<string>
}

const CANCELLED = withoutVerdict(
  "paused",
  "The request was cancelled",
  "Submit it again to go on; finished work is kept.",
)

export async function handleRequest(
  host: McpHost,
  input: RequestInput,
  call: McpCall,
  agent: string,
): Promise<McpReply> {
  const { conversations, background, root, options, own } = host
  const { type } = input
  const earlier = input.conversation_id ? ownConversation(host, input.conversation_id) : undefined
  const subject = await requestTargetOf(input, host, earlier?.request)
  const mode = input.auto_dispatch && type !== "plan_approval" ? "auto" : "manual"
  const description = input.description?.trim() ?? ""
  const submitted = await submit(
    conversations,
    { id: earlier?.id, root, agent, type, mode, description, options, ...subject },
    {
      isOwn: (id) => own.has(id),
      isFree: (id) => background.has(id) || !isProcessRunning(conversations.home, callerName(id)),
    },
  )
  own.add(submitted.id)
  const isReplaced = (now: Conversation): boolean => now.request.turn !== submitted.request.turn
  const isAnswered = (now: Conversation): boolean => mode === "manual" && now.request.answer !== null
  function cancel(): void {
    if (!isCancelled(call) || background.isClosing) return
    conversations.update(submitted.id, (now) =>
      isReplaced(now) || now.request.stage === "done" ? now : withdraw(now, CANCELLED),
    )
  }
  // A cancelled request is withdrawn at once, or the client's next request would be mistaken for a repeat of it.
  call.signal.addEventListener("abort", cancel)
  cancel()
  const seen = await background
    .waitFor(submitted.id, call, (now) => isReplaced(now) || isAnswered(now))
    .finally(() => call.signal.removeEventListener("abort", cancel))
  if (isReplaced(seen))
    throw new UserError("A later request in this conversation has replaced this one. Use its result.")
  const outdated = await isOutdated(seen)
  const { stage, answer, turn } = seen.request
  // A manual request's reply carries only the user's answer. The agent fetches the result with `conversation_read`.
  const upTo = mode === "manual" && answer ? answer.turn : stage === "done" ? lastTurnId(seen) : turn
  recordDelivery(host, call, seen, upTo, outdated)
  return (mode === "auto" ? autoReply : manualReply)(seen, outdated)
}

export function handleMessage(host: McpHost, { conversation_id, text }: ConversationInput): McpReply {
  const { id } = ownConversation(host, conversation_id)
  if (text.trim() === "") throw new UserError("text is empty. Say what you changed, or why a finding is wrong.")
  const { turns } = host.conversations.update(id, (now) => withTurn(now, { role: "author", kind: "message", text }))
  return { id: turns.at(-1)?.id, conversation_id: id }
}

export async function handleRead(
  host: McpHost,
  { conversation_id, since_id }: ReadInput,
  call: McpCall,
): Promise<McpReply> {
  const { id } = ownConversation(host, conversation_id)
  // Wait for a new turn by a reviewer or the user: one after `since_id` or, without it, one not yet delivered.
  const seen = await host.background.waitFor(id, call, ({ turns, request, toldUpTo }) => {
    const since = since_id ?? Math.max(request.turn, toldUpTo)
    return turns.some(({ id, role, kind }) => role !== "author" && kind !== "consent" && id > since)
  })
  const outdated = await isOutdated(seen)
  recordDelivery(host, call, seen, lastTurnId(seen), outdated)
  return readReply(seen, outdated, since_id ?? 0)
}

function ownConversation({ conversations, root }: McpHost, id: string): Conversation {
  const conversation = conversations.read(id.trim())
  if (conversation.root === root) return conversation
  throw new UserError(
    `Conversation ${conversation.id} is about ${conversation.root}, and this server is about ${root}. Call request without a conversation_id to start one here.`,
  )
}

function recordDelivery(host: McpHost, call: McpCall, seen: Conversation, upTo: number, outdated: boolean): void {
  if (call.signal.aborted || host.background.isClosing) return
  host.conversations.update(seen.id, (now) => markDelivered(now, upTo, outdated))
}

/** Whether the client cancelled the call. A lost connection also aborts it, but with another error as the reason. */
function isCancelled({ signal }: McpCall): boolean {
  return signal.aborted && !(signal.reason instanceof Error && signal.reason.name !== "AbortError")
}
