import { oneLine, printable } from "../../engine/base/text/printable.ts"
import type { Comment } from "../../engine/schema/comment.ts"
import { inputRows } from "../text/input.ts"
import { joinWithDots, paragraph, sections, wrap } from "../text/layout.ts"
import {
  accent,
  bad,
  bold,
  dim,
  good,
  plain,
  type Style,
  secondary,
  severityLabel,
  special,
  warning,
} from "../text/style.ts"
import { threadLines } from "../text/thread.ts"
import type { MarginNote } from "./material.ts"
import type { Page } from "./page.ts"
import type { ReaderField } from "./state.ts"

/** A comment that is longer than this is cut until it is opened. */
const COMMENT_ROWS = 8
const FIELD_ROWS = 10
const KIND_NAMES: Record<Comment["kind"], string> = { remark: "Comment on", delete: "Delete", replace: "Replace" }
const PLACEHOLDERS = {
  remark: "what should change?",
  delete: "why, if you like",
  replace: "the new text",
  ask: "your question",
  reason: "why, if you like; later runs see it",
}

const details = new WeakMap<MarginNote, Map<number, string[]>>()

/** Returns the colour of a note's mark in the margin. */
export function colourOf({ severity, isSettled, comment }: MarginNote): Style {
  if (isSettled) return dim
  if (comment) return accent
  if (!severity) return special
  return { blocker: bad, major: warning, minor: secondary, nit: secondary }[severity]
}

/** Returns a finding's full text, which is kept because it is costly to wrap. */
export function detailOf(note: MarginNote, width: number): string[] {
  const known = details.get(note) ?? new Map<number, string[]>()
  const rows = known.get(width) ?? note.finding?.detail(width) ?? []
  details.set(note, known.set(width, rows))
  return rows
}

/** Draws a note: a heading, then the user's own words or, once it is opened, the whole finding, then its thread. */
export function noteRows({ state, panes }: Page, note: MarginNote, width: number): string[] {
  const { id, severity, comment, isSettled } = note
  const isOpen = state.openNotes.includes(id)
  const thread = threadLines(note.thread, panes, width)
  if (!severity) return isOpen ? [dim(oneLine(note.title))] : thread

  const name = isSettled ? dim(`${id} ${severity}`) : `${bold(id)} ${severityLabel(severity)}`
  if (comment)
    return [
      `${name} ${note.status}`,
      ...sections(
        commentRows(comment, isOpen, width).map(isSettled ? (row) => dim(Bun.stripANSI(row)) : plain),
        thread,
      ),
    ]
  if (isOpen) return [`${name} ${note.status}`, ...sections(detailOf(note, width), thread)]
  const heading = wrap(`${name} ${colourOf(note)(oneLine(note.title))}`, width)
  const last = `${heading.at(-1)}  ${note.status}`
  return [...(Bun.stringWidth(last) <= width ? heading.with(-1, last) : [...heading, note.status]), ...thread]
}

function commentRows({ kind, text }: Comment, isOpen: boolean, width: number): string[] {
  const rows =
    kind === "replace"
      ? [bold("Replace with"), ...wrap(printable(text), width).map(good)]
      : paragraph(kind === "delete" ? `Delete this${text && `: ${text}`}` : text, width, accent)
  if (isOpen || rows.length <= COMMENT_ROWS) return rows
  return [...rows.slice(0, COMMENT_ROWS - 1), dim(`… ${rows.length - COMMENT_ROWS + 1} more rows; enter shows them`)]
}

/** Draws the field for a comment, a question or a reason, which opens below the cursor. */
export function fieldRows(field: ReaderField | null, width: number, height: number): string[] {
  if (!field || field.purpose === "search" || field.purpose === "line") return []
  const placeholder = PLACEHOLDERS[field.purpose === "comment" ? field.comment.kind : field.purpose]
  const maxRows = Math.max(1, Math.min(FIELD_ROWS, height - 2))
  const rows = inputRows({ label: "", line: field, placeholder, width: width + 1, maxRows })
  return [fieldTitle(field), ...rows.map((row) => row.slice(1))]
}

function fieldTitle(field: Exclude<ReaderField, { purpose: "search" | "line" }>): string {
  const title = (text: string): string => accent(bold(text))
  if (field.purpose === "reason") return title(`Why do you reject ${field.id}?`)
  if (field.purpose === "ask")
    return title(`Ask about ${"finding" in field.topic ? field.topic.finding : spanName(field.topic)}`)
  const { id, comment } = field
  return joinWithDots([
    title(id ? `Edit ${id}` : `${KIND_NAMES[comment.kind]} ${spanName(comment)}`),
    severityLabel(comment.severity),
  ])
}

export function spanName({ line, quote }: Pick<Comment, "line" | "quote">): string {
  if (line === null) return "the whole file"
  const more = quote.split("\n").length - 1
  return more === 0 ? `line ${line}` : `lines ${line}-${line + more}`
}
