import { lineAt } from "../../engine/base/text/lines.ts"
import type { DiffLine } from "../../engine/diff/lines.ts"
import type { Comment } from "../../engine/schema/comment.ts"
import type { Topic } from "../../engine/schema/inquiry.ts"
import type { Severity } from "../../engine/schema/severity.ts"
import type { Exchange } from "../../engine/state/threads.ts"
import type { QuotePosition } from "../text/source.ts"

export interface ReaderFile {
  path: string
  text: string
  /** Whether it is rendered as Markdown. Other files are highlighted as code. */
  isProse: boolean
  /** Its added and removed lines. If this is set, only those and the lines near them or near a note are shown. */
  changes?: DiffLine[]
  /** A few words for its heading, such as "renamed from a.ts". */
  remark?: string
}

/** A place in a file that a finding cites. */
export interface Citation {
  path: string
  line: number | null
  quote: string
}

/** A finding, a comment or a thread of questions, which is shown below the passage that it is about. */
export interface MarginNote extends Citation {
  id: string
  /** The passage's last line. It is 0 for a note on a whole file. */
  endLine: number
  /** Undefined for a thread of questions. */
  severity?: Severity
  title: string
  /** Who raised it and how it was decided, already styled. */
  status: string
  /** Whether it is rejected, skipped or fixed. */
  isSettled: boolean
  /** What the user wrote, if it is their own comment. */
  comment?: Comment
  /** Set for a finding of a run. `note` is the user's note for the fixer. */
  finding?: { note: string; evidence: Citation[]; detail(width: number): string[] }
  topic?: Topic
  thread: Exchange[]
}

/** An earlier version of the text, with which the present one can be compared. */
export interface Comparison {
  /** Completes "Changes since …". */
  since: string
  files(): ReaderFile[]
}

/** What the reader shows. A run and a request in the inbox each supply one, and it is replaced when they change. */
export interface Material {
  files: ReaderFile[]
  notes: MarginNote[]
  comparisons: Comparison[]
  /** Reads a file that a finding names. */
  textOf(path: string): string | undefined
  /** The id that the next comment will get. */
  nextId: string
  whyNoComments?: string
  whyNoQuestions?: string
}

/** Returns the id of the note that holds the questions on a topic. */
export function noteIdOf(topic: Topic): string {
  return "finding" in topic ? topic.finding : `${topic.path}:${topic.line}:${Bun.hash(topic.quote)}`
}

/** Returns the lines that a quote covers in a text. */
export function spanOf(text: string | undefined, { line, quote }: QuotePosition): Pick<MarginNote, "line" | "endLine"> {
  return { line, endLine: quote && text ? lineAt(text, quote.end - 1) : (line ?? 0) }
}

export function linesIn(text: string): string[] {
  return text === "" ? [] : text.replace(/\n$/, "").split("\n")
}
