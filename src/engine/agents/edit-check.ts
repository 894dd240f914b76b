import { messageOf } from "../base/errors.ts"
import { contentLike, readContent } from "../repo/changes.ts"
import { createdFiles, draftedPlan, whyNoAmendment } from "../repo/new-files.ts"
import { applySplices, isSameSplice, locateEdit, splicesOverlap } from "../repo/splices.ts"
import type { Texts } from "../repo/texts.ts"
import type { ProposedEdit } from "../schema/answer.ts"
import type { AgentCall } from "../schema/backend.ts"
import type { Splice } from "../schema/findings.ts"
import type { Run } from "../schema/state.ts"
import type { Document } from "../schema/target.ts"
import { planPath } from "../state/select.ts"
import { textsIn, type Workspace } from "./workspace.ts"

type EditChecker = NonNullable<AgentCall["checkEdit"]>

/** A fixer may delete this many characters or half of a file, whichever is more, so that a fix is never a rewrite. */
const MAX_DELETED_CHARACTERS = 2000
/** However short a plan is, a fix must leave more than this share of it. */
const LEAST_SHARE_KEPT = 0.25

/** Gives the findings among `given` that an edit names. If only one was given, the edit need not name it. */
export function findingsNamed(edit: ProposedEdit, given: readonly string[]): string[] {
  const named = new Set(edit.finding.toUpperCase().match(/F\d+/g))
  return named.size === 0 && given.length === 1 ? [...given] : given.filter((id) => named.has(id))
}

/** Finds where an edit applies in its file. It returns a string that says why, if the edit cannot be made. */
export function spliceFor(edit: ProposedEdit, run: Run, workspace: Workspace, texts: Texts): Splice | string {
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

/** Checks each edit as the agent proposes it, so that the agent can correct a bad one in the same call. */
export function editChecker(run: Run, workspace: Workspace, given: readonly string[]): EditChecker {
  const texts = textsIn(workspace, run)
  return (edit, taken) => {
    if (given.length > 0 && findingsNamed(edit, given).length === 0)
      return `\`finding\` must be one of: ${given.join(", ")}.`
    const splice = spliceFor(edit, run, workspace, texts)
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
  const isGutted = text.length - result.length > Math.max(MAX_DELETED_CHARACTERS, text.length / 2)
  const isPlan = run.target.kind === "plan"
  const advice = "Change only what the findings need."
  const isEmptied = isPlan && result.trim().length <= text.trim().length * LEAST_SHARE_KEPT
  if (isGutted || isEmptied) return `Your edits would delete most of ${path}. ${advice}`
  const losesTasks = isPlan && hasTasks({ path, text }) && !hasTasks({ path, text: result })
  return losesTasks ? `Your edits would delete every task of ${path}. ${advice}` : undefined
}

function hasTasks(document: Document): boolean {
  // The Markdown parser is loaded only here, so that the first frame does not wait for it.
  const { outlineOf }: typeof import("../plan/outline.ts") = require("../plan/outline.ts")
  return outlineOf([document]).tasks.length > 0
}

/** Checks the author's edits: the first holds the whole plan, and later ones amend it. */
export function draftChecker(run: Run, { target }: Workspace): EditChecker {
  const path = planPath(run)
  return (edit, taken) => {
    if (target.canonical(edit.path, run.current) !== path)
      return `The plan goes to ${path}, and nothing else is written.`
    if (taken.length > 0 && edit.old !== "") return whyNoAmendment(draftedPlan(taken), edit)
    return edit.old !== "" || edit.new.trim() === "" ? "Send the whole plan as `new`, with an empty `old`." : undefined
  }
}

/** Checks the coder's edits, which may amend a file that an earlier edit of the same call created. */
export function codeChecker(run: Run, workspace: Workspace): EditChecker {
  const texts = textsIn(workspace, run)
  const againstDisk = editChecker(run, workspace, [])
  return (edit, taken) => {
    const path = texts.canonical(edit.path)
    const created = createdFiles(taken, texts)
    const text = created.get(path)
    if (text !== undefined) return whyNoAmendment(text, edit)
    const clash = [...created.keys()].find((other) => other.startsWith(`${path}/`) || path.startsWith(`${other}/`))
    return clash
      ? `You have created ${clash}, and one name cannot be both a file and a folder.`
      : againstDisk(edit, taken)
  }
}
