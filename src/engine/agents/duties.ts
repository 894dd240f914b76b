import { successFiles } from "../plan/success.ts"
import { draftPath } from "../run/chores/place.ts"
import { editChecker } from "../run/edit-check.ts"
import { findingsById, workflowOf } from "../run/select.ts"
import type { Run } from "../run/state.ts"
import type { Task } from "../run/steps.ts"
import { textsIn, type Workspace } from "../run/workspace.ts"
import type { AgentCall, Probes } from "./backend.ts"
import { answersBrief, fixerBrief, reviewerBrief, sections, verifierBrief } from "./briefs.ts"
import { authorBrief, classifierBrief, successBrief } from "./making-briefs.ts"

type Duties = Pick<AgentCall, "produces" | "checkEdit"> & { brief: string }

/** What a call is told, and what it must come back with. */
export function dutiesOf(task: Task, run: Run, workspace: Workspace): Duties {
  const success = (): string =>
    workflowOf(run).demandsProof ? successBrief(successFiles(draftPath(run), textsIn(workspace, run))) : ""
  switch (task.job) {
    case "review":
      return { produces: "findings", brief: sections(reviewerBrief(run, task.seat), success()) }
    case "verify":
      return { produces: "verdict", brief: sections(...findingsById(run, [task.finding]).map(verifierBrief)) }
    case "fix":
      return {
        produces: "edits",
        brief: sections(success(), fixerBrief(run, task.batch)),
        checkEdit: editChecker(run, workspace, task.batch.findings),
      }
    case "classify":
      return { produces: "tier", brief: classifierBrief(run) }
    case "make":
      return task.role === "author"
        ? { produces: "edits", brief: sections(success(), authorBrief(run)), checkEdit: draftChecker(run, workspace) }
        : { produces: "edits", brief: answersBrief(run), checkEdit: editChecker(run, workspace, []) }
  }
}

export function probesFor(task: Task, run: Run): Probes | undefined {
  if (workflowOf(run).demandsProof) return { commands: true, web: true }
  return task.role === "author" ? { commands: false, web: true } : undefined
}

function draftChecker(run: Run, { target }: Workspace): AgentCall["checkEdit"] {
  const path = draftPath(run)
  return (edit) => {
    if (target.canonical(edit.path, run.current) !== path)
      return `The plan goes to ${path}, and nothing else is written.`
    return edit.old !== "" || edit.new.trim() === "" ? "Send the whole plan as `new`, with an empty `old`." : undefined
  }
}
