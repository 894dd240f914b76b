import type { Comment } from "../../../engine/schema/comment.ts"
import type { Topic } from "../../../engine/schema/inquiry.ts"
import { placeOf } from "../items.ts"
import type { MarginNote } from "../material.ts"
import { spanName } from "../note-rows.ts"
import { noteAt, type Page } from "../page.ts"
import { passageOf } from "../passage.ts"
import type { CommentField, ReaderField } from "../state.ts"
import { jumpTo, selectedRange } from "../viewport.ts"
import type { ReaderAction, ReaderBinding } from "./binding.ts"

const EMPTY = { before: "", after: "" }
const NO_FINDING = "Move to a finding first, with ] or [."

/** Returns the note that a key acts on. While lines are selected, keys act on those instead. */
function targetNote(page: Page): MarginNote | undefined {
  return page.state.anchor ? undefined : noteAt(page)
}

/** Opens a text field below the selection. */
function openField(page: Page, field: ReaderField): ReaderAction {
  const [from, to] = selectedRange(page)
  const [first, last] = [page.items[from], page.items[to]]
  const below = first && last && to !== page.index ? { ...jumpTo(page, last), anchor: placeOf(first) } : {}
  return { set: { ...below, field, search: "" } }
}

function startComment(page: Page, kind: Comment["kind"], text = ""): ReaderAction | string {
  const { material, state } = page
  if (material.whyNoComments) return material.whyNoComments
  const passage = passageOf(page)
  if (typeof passage === "string") return passage
  const { isRemoved, ...place } = passage
  if (!material.files.some(({ path }) => path === place.path)) return "This file is not under review."
  if (kind !== "remark" && (isRemoved || !place.quote.trim())) return `There is no text here to ${kind}.`
  const comment = { kind, severity: "major", ...place } as const
  const { draft } = state
  const isResumed = draft?.id === null && Bun.deepEquals({ ...draft.comment, severity: "major" }, comment)
  const before = kind === "replace" ? place.quote : text
  return openField(page, isResumed ? draft : { purpose: "comment", id: null, comment, before, after: "" })
}

function writeComment(page: Page): ReaderAction | string {
  const note = targetNote(page)
  if (!note?.comment || note.isSettled) return startComment(page, "remark")
  const { text, ...comment } = note.comment
  const field: CommentField = { purpose: "comment", id: note.id, comment, before: text, after: "" }
  return page.material.whyNoComments ?? openField(page, page.state.draft?.id === note.id ? page.state.draft : field)
}

function remove(page: Page): ReaderAction | string {
  const note = targetNote(page)
  if (!note?.comment) return startComment(page, "delete")
  const { id, comment } = note
  const done = `Removed ${id}. Press u to bring it back.`
  return page.material.whyNoComments ?? { send: { type: "remove-comment", id }, set: { removed: comment }, done }
}

function undo({ state: { removed }, material }: Page): ReaderAction | string {
  if (!removed)
    return material.notes.some(({ finding }) => finding)
      ? { send: { type: "undo" }, done: "Your last decision is undone." }
      : "There is nothing to undo."
  const cursor = { path: removed.path, line: removed.line ?? 0, tag: material.nextId }
  return { send: { type: "comment", id: null, comment: removed }, set: { removed: null, cursor } }
}

function decide(page: Page, state: "accepted" | "rejected"): ReaderAction | string {
  const note = targetNote(page)
  if (!note?.finding) return NO_FINDING
  const { id } = note
  const field: ReaderField | null =
    state === "rejected" ? { purpose: "reason", id, before: note.finding.note, after: "" } : null
  return {
    send: { type: "decide", ids: [id], state },
    set: { removed: null, field },
    done: field ? undefined : `Accepted ${id}.`,
  }
}

function topicOf(page: Page): Topic | string {
  const passage = targetNote(page)?.topic ? undefined : passageOf(page)
  if (passage === undefined) return targetNote(page)?.topic ?? NO_FINDING
  if (typeof passage === "string") return passage
  const { path, line, quote } = passage
  return line === null || !quote.trim() ? "Move to a line with text first." : { path, line, quote }
}

function ask(page: Page): ReaderAction | string {
  const topic = page.material.whyNoQuestions ?? topicOf(page)
  return typeof topic === "string" ? topic : openField(page, { purpose: "ask", topic, ...EMPTY })
}

function lastAnswerAt(page: Page): string | undefined {
  return targetNote(page)
    ?.thread.findLast(({ answer }) => answer)
    ?.answer?.trim()
}

function keepAnswer(page: Page): ReaderAction | string {
  const [note, answer] = [targetNote(page), lastAnswerAt(page)]
  if (!note || !answer) return "There is no answer here. Press w to ask."
  if (!note.finding) return startComment(page, "remark", answer)
  if (note.finding.note.includes(answer)) return `The answer is already in the note on ${note.id}.`
  const text = `${note.finding.note}\n${answer}`
  return { send: { type: "note", id: note.id, text }, done: `The answer is now in the fixer's note on ${note.id}.` }
}

function copy(page: Page): ReaderAction | string {
  const passage = passageOf(page)
  if (typeof passage === "string") return passage
  if (passage.quote.trim() === "") return "There is no text here to copy."
  return { copy: passage.quote, done: `Copied ${spanName(passage)}`, set: { anchor: null } }
}

const mayComment = ({ material, state }: Page): boolean => !material.whyNoComments && !state.evidence
const isOnComment = (page: Page): boolean => targetNote(page)?.comment !== undefined
const isOnFinding = (page: Page): boolean =>
  !page.material.whyNoComments && targetNote(page)?.finding !== undefined && !isOnComment(page)
const isOnText = (page: Page): boolean => mayComment(page) && !targetNote(page)

/** The keys that act on a passage or a finding. */
export const MARKING: ReaderBinding[] = [
  {
    keys: ["v", "V"],
    shown: "v",
    help: "Start or end a selection of lines",
    hint: { rank: 2, text: (page) => isOnText(page) && !page.state.anchor && "select" },
    act: ({ state, item }) => ({ set: { anchor: state.anchor || !item ? null : placeOf(item) } }),
  },
  {
    keys: ["c"],
    help: "Comment on the line or the selection; on your own comment, edit it",
    hint: {
      rank: 0,
      text: (page) => mayComment(page) && !isOnFinding(page) && (isOnComment(page) ? "edit" : "comment"),
    },
    act: writeComment,
  },
  {
    keys: ["C"],
    help: "The same, in your editor",
    act: (page) => {
      const action = writeComment(page)
      return typeof action === "string" ? action : { ...action, effect: "edit" }
    },
  },
  {
    keys: ["d"],
    help: "Mark it “delete this”; on your own comment, remove it",
    hint: { rank: 3, text: (page) => (isOnComment(page) ? mayComment(page) && "remove" : isOnText(page) && "delete") },
    act: remove,
  },
  {
    keys: ["s"],
    help: "Suggest the text to replace it with",
    hint: { rank: 3, text: (page) => isOnText(page) && "replace" },
    act: (page) => startComment(page, "replace"),
  },
  {
    keys: ["a"],
    help: "Accept the finding",
    hint: { rank: 1, text: (page) => isOnFinding(page) && "accept" },
    act: (page) => decide(page, "accepted"),
  },
  {
    keys: ["r"],
    help: "Reject the finding, with a reason if you like",
    hint: { rank: 1, text: (page) => isOnFinding(page) && "reject" },
    act: (page) => decide(page, "rejected"),
  },
  { keys: ["u"], help: "Bring back a removed comment, or undo your last decision", act: undo },
  {
    keys: ["w"],
    help: "Ask about the finding, the line or the selection",
    hint: { rank: 2, text: ({ material }) => !material.whyNoQuestions && "ask" },
    act: ask,
  },
  {
    keys: ["W"],
    help: "Make the answer the fixer's note, or a comment on its passage",
    hint: { rank: 2, text: (page) => mayComment(page) && lastAnswerAt(page) !== undefined && "keep answer" },
    act: keepAnswer,
  },
  { keys: ["y"], help: "Copy the line or the selection", act: copy },
  {
    keys: ["M"],
    help: "Give the mouse to the terminal, to select text, or take it back",
    act: () => ({ effect: "toggle-mouse" }),
  },
  { keys: ["R"], help: "Ask again after a failure", act: () => ({ send: { type: "retry" } }) },
  { keys: ["e"], help: "Open your editor at the line", act: () => ({ effect: "edit" }) },
]
