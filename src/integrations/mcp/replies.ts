import { withMissedAnswers, withoutVerdict } from "../conversation/feedback.ts"
import { feedbackOf, isPass, unheardAnswers } from "../conversation/rules.ts"
import type { Conversation, Result } from "../conversation/schema.ts"

export type Reply = Record<string, unknown>

interface Standing {
  review_approved: boolean | null
  status: Result["status"] | "running"
  feedback: string
}

const ASKING = 'The user has not answered yet. Ask them to open "review-tui inbox", then wait with conversation_read.'
const REVIEWING = "The review goes on. Call conversation_read with this conversation_id to wait for its result."
const OUTDATED = withoutVerdict("paused", "The text has changed since it was read", "Submit it again.")

const APPROVED = "The user approved this plan. No reviewer was asked."

function standingOf(conversation: Conversation, outdated: boolean): Standing {
  const { stage, result, answer } = conversation.request
  const open = (status: Standing["status"], feedback: string): Standing => ({ review_approved: null, status, feedback })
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
  // `status` is a review's, and the user's own yes or no is `accepted`.
  if (answer?.accepted) return open("unreviewed", answer.note || APPROVED)
  return open("unreviewed", answer?.note || "The user declined, and gave no reason. Ask them what to change.")
}

/** The user's yes or no to a request that no reviewer judged. */
function userDecision({ request: { stage, result, answer } }: Conversation, outdated: boolean): Reply {
  if (stage !== "done" || result || !answer || outdated) return {}
  const next = answer.accepted ? APPROVED : "The user declined. Heed their feedback before you submit it again."
  return { accepted: answer.accepted, next }
}

/** Whatever a reply is about, it brings the answers that its caller has missed. */
function told(conversation: Conversation, reply: Reply & { feedback?: string }): Reply {
  const feedback = withMissedAnswers(conversation, reply.feedback)
  return { ...reply, ...(feedback && { feedback }) }
}

export function autoReply(conversation: Conversation, outdated: boolean): Reply {
  const standing = { ...standingOf(conversation, outdated), ...userDecision(conversation, outdated) }
  return told(conversation, { ...standing, conversation_id: conversation.id })
}

export function manualReply(conversation: Conversation, outdated: boolean): Reply {
  return told(conversation, { ...acceptanceOf(conversation, outdated), conversation_id: conversation.id })
}

function acceptanceOf(conversation: Conversation, outdated: boolean): Reply & { feedback?: string } {
  const { answer, type, stage } = conversation.request
  const { feedback } = standingOf(conversation, outdated)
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

export function readReply(conversation: Conversation, outdated: boolean, since: number): Reply {
  const { status, review_approved, feedback } = standingOf(conversation, outdated)
  const { answer } = conversation.request
  // `since` may lie past an answer that came while the caller was writing.
  const owed = unheardAnswers(conversation)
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
