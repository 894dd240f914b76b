import { nextCommentId } from "../../integrations/conversation/comments.ts"
import type { QueueEntry } from "../../integrations/inbox/queue.ts"
import { comparePlan } from "../reader/changes.ts"
import { type MarginNote, type Material, spanOf } from "../reader/material.ts"
import { findQuote } from "../text/source.ts"
import { dim } from "../text/style.ts"

const materials = new WeakMap<QueueEntry, Material>()

/** Returns what the reader shows of a request: the submitted text, with the user's comments on it. */
export function materialOfRequest(entry: QueueEntry): Material {
  const known = materials.get(entry)
  if (known) return known

  const { target, documents, previous, comments } = entry.conversation.request
  const textOf = (path: string): string | undefined => documents.find((document) => document.path === path)?.text
  const notes = comments.map(({ id, ...comment }): MarginNote => {
    const { path, quote, severity, text: title } = comment
    const text = textOf(path) ?? ""
    const span = spanOf(text, findQuote(text, comment))
    return {
      id,
      path,
      quote,
      ...span,
      severity,
      title,
      comment,
      status: dim("goes to the agent with your answer"),
      isSettled: false,
      thread: [],
    }
  })
  const material = {
    files: documents.map((document) => ({ ...document, isProse: true })),
    notes,
    comparisons:
      target.kind === "plan" && previous.length > 0 ? [comparePlan("the last version", previous, documents)] : [],
    textOf,
    nextId: nextCommentId(entry.conversation),
    whyNoComments: whyNoComments(entry),
    whyNoQuestions: "Questions can be asked during a review, from its reader.",
  }
  materials.set(entry, material)
  return material
}

function whyNoComments({ asks, session, conversation }: QueueEntry): string | undefined {
  if (session) return "It is under review. To comment, press ctrl-p for the findings, and then p."
  if (!asks) return "This request asks nothing of you while it is under review."
  return conversation.request.target.kind === "plan"
    ? undefined
    : "Accept the review to read the code and comment on it."
}
