import { withoutVerdict } from "../conversation/feedback.ts"
import { type Conversation, isPass, type Result } from "../conversation/schema.ts"

export type Reply = Record<string, unknown>

interface Standing {
  review_approved: boolean | null
  status: Result["status"] | "running"
  feedback: string
}

const ASKING = 'The user has not answered yet. Ask them to open "review-tui inbox", then wait with conversation_read.'
const REVIEWING = "The review goes on. Call conversation_read with this conversation_id to wait for its result."
const OUTDATED = withoutVerdict("paused", "The text has changed since it was read", "Submit it again.")

function standingOf({ request: { stage, result, answer } }: Conversation, outdated: boolean): Standing {
  const open = (status: Standing["status"], feedback: string): Standing => ({ review_approved: null, status, feedback })
  if (stage !== "done") return open("running", stage === "asking" ? ASKING : REVIEWING)
  if (outdated) return open(OUTDATED.status, OUTDATED.feedback)
  if (result) {
    const hasVerdict = isPass(result) || result.status === "blocked"
    return { review_approved: hasVerdict ? isPass(result) : null, status: result.status, feedback: result.feedback }
  }
  if (answer?.accepted) return open("unreviewed", answer.note)
  return open("blocked", answer?.note || "The user declined, and gave no reason. Ask them what to change.")
}

export function autoReply(conversation: Conversation, outdated: boolean): Reply {
  return { ...standingOf(conversation, outdated), conversation_id: conversation.id }
}

export function manualReply(conversation: Conversation, outdated: boolean): Reply {
  const { id: conversation_id, request } = conversation
  const { answer, type, stage } = request
  const { feedback } = standingOf(conversation, outdated)
  if (!answer)
    return { accepted: false, reason: stage === "done" ? "withdrawn" : "timeout", conversation_id, next: feedback }
  if (!answer.accepted) return { accepted: false, feedback, conversation_id }
  if (outdated) return { accepted: false, reason: "changed", conversation_id, next: feedback }
  return {
    accepted: true,
    conversation_id,
    ...(answer.note && { feedback: answer.note }),
    ...(type !== "plan_approval" && { next: `It has started, which is not a pass. ${REVIEWING}` }),
  }
}

export function readReply(conversation: Conversation, outdated: boolean, since: number): Reply {
  const { status, review_approved, feedback } = standingOf(conversation, outdated)
  const { answer } = conversation.request
  return {
    turns: conversation.turns.filter(({ id }) => id > since).map(({ id, role, text }) => ({ id, role, text })),
    status,
    review_approved,
    ...(answer && !outdated && { accepted: answer.accepted }),
    ...((status === "running" || outdated) && { next: feedback }),
  }
}
