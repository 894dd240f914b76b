import { withPlainLineEnds } from "../base/text/decode.ts"
import { locate } from "../base/text/locate.ts"
import type { ProposedEdit } from "../schema/answer.ts"
import type { Splice } from "../schema/findings.ts"

/**
 * Locates an edit's `old` text in a file and returns the splice, or a message that says why the edit does not fit.
 * `text` is undefined if the file does not exist.
 */
export function locateEdit(
  edit: Pick<ProposedEdit, "path" | "old" | "new">,
  text: string | undefined,
): Splice | string {
  const { path } = edit
  const replacement = withPlainLineEnds(edit.new)
  if (edit.old === "") {
    if (text)
      return `${path} exists, so \`old\` cannot be empty. Quote the text to replace, or the text to insert after.`
    return { path, start: 0, old: "", new: replacement }
  }
  if (text === undefined) return `${path} does not exist. To create it, leave \`old\` empty.`
  const [range, ...others] = locate(text, withPlainLineEnds(edit.old))
  if (!range) return `\`old\` does not occur in ${path}. Copy it exactly, without line numbers.`
  if (others.length > 0)
    return `\`old\` occurs ${others.length + 1} times in ${path}. Add the text around it until it is unique.`
  const old = text.slice(range.start, range.end)
  if (old === replacement || edit.old === edit.new) return "`new` is the same as `old`, so the edit changes nothing."
  return { path, start: range.start, old, new: replacement }
}

function endOf(splice: Splice): number {
  return splice.start + splice.old.length
}

export function isSameSplice(a: Splice, b: Splice): boolean {
  return a.path === b.path && a.start === b.start && a.old === b.old && a.new === b.new
}

export function splicesOverlap(a: Splice, b: Splice): boolean {
  if (a.path !== b.path) return false
  return (a.start < endOf(b) && b.start < endOf(a)) || (a.old === "" && b.old === "" && a.start === b.start)
}

/** Moves an insertion to the end of any splice that it would fall inside. */
export function moveInsertionClear(insertion: Splice, splices: readonly Splice[]): Splice {
  const around = splices.find((splice) => splicesOverlap(splice, insertion))
  return around ? { ...insertion, start: endOf(around) } : insertion
}

/** Applies splices to a text. They may come in any order, but must not overlap. */
export function applySplices(text: string, splices: readonly Splice[]): string {
  let result = ""
  let done = 0
  for (const splice of splices.toSorted((a, b) => a.start - b.start || a.old.length - b.old.length)) {
    result += text.slice(done, splice.start) + splice.new
    done = endOf(splice)
  }
  return result + text.slice(done)
}
