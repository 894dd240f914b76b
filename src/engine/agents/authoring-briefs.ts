import { joinParagraphs } from "../base/text/paragraphs.ts"
import { tagged } from "../base/text/tagged.ts"
import type { Run } from "../schema/state.ts"
import type { Document } from "../schema/target.ts"
import { isUnresolved, planPath } from "../state/select.ts"
import { answersBrief, describeReport, labelled } from "./briefs.ts"

// The briefs of the classifier and the author, and the success criteria that some workflows add to other briefs.

const CLASSIFIED_CHARACTERS = 16_000
const SUCCESS_CHARACTERS = 40_000

/** Gives the classifier only the start of the task or plan, which is enough to judge its size and keeps the call cheap. */
export function classifierBrief({ task, current }: Run): string {
  const text = task || current.documents.map((document) => document.text).join("\n\n")
  return tagged("task", beginning(text, CLASSIFIED_CHARACTERS))
}

export function authorBrief(run: Run): string {
  const objections = run.findings
    .filter(isUnresolved)
    .map(({ severity, lead, note }) =>
      joinParagraphs(`${labelled(severity, lead.title)}\n${describeReport(lead)}`, labelled("The user's note", note)),
    )
  return joinParagraphs(
    `Write the plan to ${planPath(run)}`,
    run.task && tagged("task", run.task),
    objections.length > 0 &&
      joinParagraphs(
        "The plan above was judged unworkable. Keep its goal and its non-goals, and find an approach to which the objections below do not apply. Write the new plan whole, without mention of the old one.",
        tagged("objections", joinParagraphs(...objections)),
      ),
    answersBrief(run),
  )
}

export function successBrief(files: readonly Document[]): string {
  if (files.length === 0) return ""
  return joinParagraphs(
    "These files define success. The plan must meet all that they ask for, within the boundaries that they set.",
    ...files.map(({ path, text }) => tagged("success", `${path}\n${beginning(text, SUCCESS_CHARACTERS)}`)),
  )
}

function beginning(text: string, length: number): string {
  if (text.length <= length) return text
  return `${text.slice(0, length).toWellFormed()}\n[${text.length - length} more characters follow in the file]`
}
