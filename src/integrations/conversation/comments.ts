import { oneLine } from "../../engine/base/text/printable.ts"
import type { Comment } from "../../engine/schema/comment.ts"
import { withRequest } from "./rules.ts"
import type { Conversation } from "./schema.ts"

// The comments that the user writes on a request in the inbox. They are stored at once, and sent with the answer.

export function nextCommentId({ request }: Conversation): string {
  return `C${Math.max(0, ...request.comments.map(({ id }) => Number(id.slice(1)))) + 1}`
}

/** Adds a comment, or changes the comment `id`. */
export function withComment(conversation: Conversation, id: string | null, comment: Comment): Conversation {
  const saved = { ...comment, id: id ?? nextCommentId(conversation) }
  return withRequest(conversation, { comments: [...withoutComment(conversation, saved.id).request.comments, saved] })
}

export function withoutComment(conversation: Conversation, id: string): Conversation {
  return withRequest(conversation, { comments: conversation.request.comments.filter((other) => other.id !== id) })
}

/** Lists comments for the coding agent, in the order of the text, each below the passage that it is about. */
export function commentsText(comments: readonly Comment[]): string {
  if (comments.length === 0) return ""
  const inOrder = comments.toSorted((a, b) => a.path.localeCompare(b.path) || (a.line ?? 0) - (b.line ?? 0))
  return ["The user's comments, each below the passage that it is about:", ...inOrder.map(entryOf)].join("\n")
}

function entryOf({ kind, severity, text, path, line, quote }: Comment): string {
  const quoted = quote === "" ? [] : quote.split("\n")
  const span = line === null ? "" : `:${line}${quoted.length > 1 ? `-${line + quoted.length - 1}` : ""}`
  const words = { remark: text, delete: `Delete this. ${text}`.trim(), replace: `Replace this with:\n${text}` }[kind]
  const lines = [`- ${oneLine(path)}${span} (${severity})`, ...quoted.map((own) => `> ${own}`), ...words.split("\n")]
  return lines.join("\n  ")
}
