import { withPlainLineEnds } from "../base/text/decode.ts"
import type { ProposedEdit } from "../schema/answer.ts"
import { applySplices, locateEdit } from "./splices.ts"
import type { Texts } from "./texts.ts"

// The author and the coder may go on working on a file that they have created, though it is not on disk yet.

function amended(text: string, edit: ProposedEdit): string {
  const splice = locateEdit(edit, text)
  return typeof splice === "string" ? text : applySplices(text, [splice])
}

export function whyNoAmendment(text: string, edit: ProposedEdit): string | undefined {
  const splice = edit.old === "" ? undefined : locateEdit(edit, text)
  return typeof splice === "string" ? splice : undefined
}

const firstLine = (text: string): string => text.trim().split("\n", 1)[0] ?? ""

/** A text with a title, or that opens as the draft does, is the plan anew. Any other is its next part. */
export function draftedPlan(edits: readonly ProposedEdit[]): string {
  return edits.reduce((text, edit) => {
    if (edit.old !== "") return amended(text, edit)
    const sent = withPlainLineEnds(edit.new)
    const isWhole = text === "" || firstLine(sent).startsWith("# ") || firstLine(sent) === firstLine(text)
    return isWhole ? sent : `${text.trimEnd()}\n\n${sent.replace(/^\n+/, "")}`
  }, "")
}

/** The text of each file that these edits create, by its path. */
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
