import { withPlainLineEnds } from "../base/text/decode.ts"
import type { ProposedEdit } from "../schema/answer.ts"
import { applySplices, locateEdit } from "./splices.ts"
import type { Texts } from "./texts.ts"

// These functions apply edits to new files in memory, because the author and the coder may keep editing a file that
// they have created before it is written to disk.

function amended(text: string, edit: ProposedEdit): string {
  const splice = locateEdit(edit, text)
  return typeof splice === "string" ? text : applySplices(text, [splice])
}

/** Says why an edit does not apply to the text of a file that is not on disk yet. */
export function whyNoAmendment(text: string, edit: ProposedEdit): string | undefined {
  const splice = edit.old === "" ? undefined : locateEdit(edit, text)
  return typeof splice === "string" ? splice : undefined
}

const firstLine = (text: string): string => text.trim().split("\n", 1)[0] ?? ""

/**
 * Builds the plan's text from the author's edits. An edit with an empty `old` replaces the whole plan if it starts with
 * a title or with the draft's first line, and is appended otherwise.
 */
export function draftedPlan(edits: readonly ProposedEdit[]): string {
  return edits.reduce((text, edit) => {
    if (edit.old !== "") return amended(text, edit)
    const sent = withPlainLineEnds(edit.new)
    const isWhole = text === "" || firstLine(sent).startsWith("# ") || firstLine(sent) === firstLine(text)
    return isWhole ? sent : `${text.trimEnd()}\n\n${sent.replace(/^\n+/, "")}`
  }, "")
}

/** Returns the text of each file that the edits create, keyed by path. */
export function createdFiles(edits: readonly ProposedEdit[], texts: Texts): Map<string, string> {
  const files = new Map<string, string>()
  for (const edit of edits) {
    const path = texts.canonical(edit.path)
    const text = files.get(path)
    if (edit.old === "" && !texts.exists(path)) files.set(path, withPlainLineEnds(edit.new))
    else if (text !== undefined) files.set(path, amended(text, edit))
  }
  return files
}
