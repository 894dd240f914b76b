import { withMissedAnswers, withoutVerdict } from "../conversation/feedback.ts"
import { feedbackOf, isPass, undeliveredAnswers } from "../conversation/rules.ts"
import type { Conversation, RequestResult } from "../conversation/schema.ts"

export type McpReply = Record<string, unknown>

interface StatusFields {
  review_approved: boolean | null
  status: RequestResult["status"] | "running"
  feedback: string
}

const ASKING = 'The user has not answered yet. Ask them to open "review-tui inbox", then wait with conversation_read.'
const REVIEWING = "The review goes on. Call conversation_read with this conversation_id to wait for its result."
const OUTDATED = withoutVerdict("paused", "The text has changed since it was read", "Submit it again.")

const USER_APPROVED = "The user approved this plan. No reviewer was asked."

function statusFields(conversation: Conversation, outdated: boolean): StatusFields {
  const { stage, result, answer } = conversation.request
  const open = (status: StatusFields["status"], feedback: string): StatusFields => ({
    review_approved: null,
    status,
    feedback,
  })
  if (stage !== "done") return open("running", stage === "asking" ? ASKING : REVIEWING)
  if (outdated) return open(OUTDATED.status, OUTDATED.feedback)
  if (result) {
    const hasVerdict = isPass(result) || result.status === "blocked"
    return {
      review_approved: hasVerdict ? isPass(result) : null,
      status: result.status,
      feedback: feedbackOf(conversation),
    }
  }
  // `status` describes a review, and there was none. The user's own yes or no goes in `accepted`.
  if (answer?.accepted) return open("unreviewed", answer.note || USER_APPROVED)
  return open("unreviewed", answer?.note || "The user declined, and gave no reason. Ask them what to change.")
}

/** The reply fields for the user's yes or no to a request that was not reviewed. */
function userDecision({ request: { stage, result, answer } }: Conversation, outdated: boolean): McpReply {
  if (stage !== "done" || result || !answer || outdated) return {}
  const next = answer.accepted ? USER_APPROVED : "The user declined. Heed their feedback before you submit it again."
  return { accepted: answer.accepted, next }
}

/** Adds the user's answers that the caller has missed to a reply's feedback. */
function addMissedAnswers(conversation: Conversation, reply: McpReply & { feedback?: string }): McpReply {
  const feedback = withMissedAnswers(conversation, reply.feedback)
  return { ...reply, ...(feedback && { feedback }) }
}

export function autoReply(conversation: Conversation, outdated: boolean): McpReply {
  const fields = { ...statusFields(conversation, outdated), ...userDecision(conversation, outdated) }
  return addMissedAnswers(conversation, { ...fields, conversation_id: conversation.id })
}

export function manualReply(conversation: Conversation, outdated: boolean): McpReply {
  return addMissedAnswers(conversation, { ...acceptanceOf(conversation, outdated), conversation_id: conversation.id })
}

function acceptanceOf(conversation: Conversation, outdated: boolean): McpReply & { feedback?: string } {
  const { answer, type, stage } = conversation.request
  const { feedback } = statusFields(conversation, outdated)
  if (!answer) return { accepted: false, reason: stage === "done" ? "withdrawn" : "timeout", next: feedback }
  if (!answer.accepted) return { accepted: false, feedback }
  const note = answer.note ? { feedback: answer.note } : {}
  if (outdated) return { accepted: false, reason: "changed", ...note, next: feedback }
  return {
    accepted: true,
    ...note,
    ...(type !== "plan_approval" && { next: `It has started, which is not a pass. ${REVIEWING}` }),
  }
}

export function readReply(conversation: Conversation, outdated: boolean, since: number): McpReply {
  const { status, review_approved, feedback } = statusFields(conversation, outdated)
  const { answer } = conversation.request
  // Undelivered answers are always included, since one may have arrived just before the turn that `since` names.
  const owed = undeliveredAnswers(conversation)
  const turns = conversation.turns.filter((turn) => turn.id > since || owed.includes(turn))
  return {
    turns: turns.map(({ id, role, text }) => ({ id, role, text })),
    status,
    review_approved,
    ...(answer && !outdated && { accepted: answer.accepted }),
    ...userDecision(conversation, outdated),
    ...((status === "running" || outdated) && { next: feedback }),
  }
}
