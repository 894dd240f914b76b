import type { ProposedEdit } from "../agents/answer.ts"
import { messageOf } from "../errors.ts"
import type { Splice } from "../findings/schema.ts"
import { contentLike, readContent } from "../repo/changes.ts"
import { collide, isSameSplice, place, spliced } from "../repo/splices.ts"
import type { Run } from "./state.ts"
import type { Texts } from "./texts.ts"
import { textsIn, type Workspace } from "./workspace.ts"

/** An edit may drop this much text, or half of its file, whichever is more. A fix is never a rewrite. */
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
  const splice = place({ ...edit, path }, text)
  if (typeof splice === "string" || text === undefined) return splice
  if (splice.old.length - splice.new.length > Math.max(MOST_DROPPED, text.length / 2)) {
    return `The edit would delete most of ${path}. Change only what the finding needs.`
  }
  try {
    const result = spliced(text, [splice])
    if (result.trim() === "" && run.target.kind === "plan") return `The edit would leave ${path} empty.`
    contentLike(readContent(run.root, path), result, path)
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
    const overlaps = taken.some((earlier) => {
      const path = texts.canonical(earlier.path)
      const other = place({ ...earlier, path }, texts.read(path))
      return typeof other !== "string" && collide(splice, other) && !isSameSplice(splice, other)
    })
    return overlaps ? "It overlaps an edit that you have already made. Anchor it in other text." : undefined
  }
}
