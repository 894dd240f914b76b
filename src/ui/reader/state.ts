import type { Comment } from "../../engine/schema/comment.ts"
import type { Topic } from "../../engine/schema/inquiry.ts"
import type { InputLine } from "../state/line-editor.ts"
import type { Size } from "../text/layout.ts"
import type { Citation } from "./material.ts"

/** Names an item so that it is found again after the page has changed. `tag` is empty for a line of the text. */
export interface Place {
  path: string
  line: number
  tag: string
}

export interface Position {
  cursor: Place | null
  /** The row of the screen on which the cursor's item starts. New notes therefore never move the cursor's line. */
  offset: number
}

export type CommentField = InputLine & { purpose: "comment"; id: string | null; comment: Omit<Comment, "text"> }

export type ReaderField =
  | CommentField
  | (InputLine &
      (
        | { purpose: "search"; origin: Position }
        | { purpose: "line" }
        | { purpose: "ask"; topic: Topic }
        | { purpose: "reason"; id: string }
      ))

export interface ReaderState extends Position {
  /** The other end of the selection. */
  anchor: Place | null
  search: string
  field: ReaderField | null
  /** The comment that was last cancelled. It comes back if the user comments on the same passage again. */
  draft: CommentField | null
  /** The comment that was last removed, until the next decision. */
  removed: Comment | null
  /** The keys of the folded sections. */
  folded: readonly string[]
  /** The tags of the gaps that the user has opened. */
  openGaps: readonly string[]
  /** The ids of the notes that are shown in full. */
  openNotes: readonly string[]
  /** The index of the comparison that is shown, if any. */
  comparison: number | null
  showsSource: boolean
  /** The cited file that is shown in place of the material, and the position to return to. */
  evidence: { id: string; citations: Citation[]; index: number; back: Position } | null
  focus: "text" | "outline" | "keys"
  /** How far the list of keys, or the finding beside the text, is scrolled. */
  scroll: number
  /** Whether the end of the cursor's item is kept in sight, as while an answer streams in. */
  follows: boolean
  /** The size at which the reader was last drawn. */
  size: Size
}

export const NEW_READER: ReaderState = {
  cursor: null,
  offset: 0,
  anchor: null,
  search: "",
  field: null,
  draft: null,
  removed: null,
  folded: [],
  openGaps: [],
  openNotes: [],
  comparison: null,
  showsSource: false,
  evidence: null,
  focus: "text",
  scroll: 0,
  follows: false,
  size: { width: 80, height: 23 },
}

export function toggled(list: readonly string[], entry: string): string[] {
  return list.includes(entry) ? list.filter((other) => other !== entry) : [...list, entry]
}
