import { messageOf } from "../base/errors.ts"
import { contentLike, readContent } from "../repo/changes.ts"
import { applySplices, isSameSplice, locateEdit, splicesOverlap } from "../repo/splices.ts"
import type { Texts } from "../repo/texts.ts"
import type { ProposedEdit } from "../schema/answer.ts"
import type { Splice } from "../schema/findings.ts"
import type { Run } from "../schema/state.ts"
import { textsIn, type Workspace } from "./workspace.ts"

/** A fixer may drop this much text, or half of a file, whichever is more. A fix is never a rewrite. */
const MOST_DROPPED = 2000

/** The findings among `given` that an edit names. With one finding, there is no doubt which is meant. */
export function findingsNamed(edit: ProposedEdit, given: readonly string[]): string[] {
  const named = new Set(edit.finding.toUpperCase().match(/F\d+/g))
  return named.size === 0 && given.length === 1 ? [...given] : given.filter((id) => named.has(id))
}

/** A string says why the edit cannot be made. */
export function placeEdit(edit: ProposedEdit, run: Run, workspace: Workspace, texts: Texts): Splice | string {
  const path = texts.canonical(edit.path)
  const refusal = workspace.target.refuseEdit(path, run.current)
  if (refusal) return refusal
  const text = texts.read(path)
  if (text === undefined && texts.exists(path)) return `${path} is not a text file that can be edited.`
  const splice = locateEdit({ ...edit, path }, text)
  if (typeof splice === "string" || text === undefined) return splice
  try {
    contentLike(readContent(run.root, path), applySplices(text, [splice]), path)
    return splice
  } catch (error) {
    return messageOf(error)
  }
}

/** Lets a fixer hear of a bad edit while it can still mend it. */
export function editChecker(
  run: Run,
  workspace: Workspace,
  given: readonly string[],
): (edit: ProposedEdit, taken: readonly ProposedEdit[]) => string | undefined {
  const texts = textsIn(workspace, run)
  return (edit, taken) => {
    if (given.length > 0 && findingsNamed(edit, given).length === 0)
      return `\`finding\` must be one of: ${given.join(", ")}.`
    const splice = placeEdit(edit, run, workspace, texts)
    if (typeof splice === "string") return splice
    const text = texts.read(splice.path)
    const others = taken
      .filter((earlier) => texts.canonical(earlier.path) === splice.path)
      .map((earlier) => locateEdit({ ...earlier, path: splice.path }, text))
      .filter((other): other is Splice => typeof other !== "string" && !isSameSplice(splice, other))
    if (others.some((other) => splicesOverlap(splice, other))) {
      return "It overlaps an edit that you have already made. Anchor it in other text."
    }
    return text === undefined || run.authoring ? undefined : whyDestructive(run, text, [...others, splice], splice.path)
  }
}

function whyDestructive(run: Run, text: string, splices: readonly Splice[], path: string): string | undefined {
  const result = applySplices(text, splices)
  const isGutted = text.length - result.length > Math.max(MOST_DROPPED, text.length / 2)
  const isEmptied = result.trim() === "" && run.target.kind === "plan"
  return isGutted || isEmptied
    ? `Your edits would delete most of ${path}. Change only what the findings need.`
    : undefined
}
