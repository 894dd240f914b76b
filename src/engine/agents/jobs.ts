import { successFiles } from "../plan/success.ts"
import { createdFiles, draftedPlan, whyNoAmendment } from "../repo/new-files.ts"
import type { AgentCall, Probes } from "../schema/backend.ts"
import type { Run } from "../schema/state.ts"
import type { Task } from "../schema/steps.ts"
import { findingsById, planPath, workflowOf } from "../state/select.ts"
import { authorBrief, classifierBrief, successBrief } from "./authoring-briefs.ts"
import { answersBrief, fixerBrief, reviewerBrief, sections, verifierBrief } from "./briefs.ts"
import { editChecker } from "./edit-check.ts"
import { textsIn, type Workspace } from "./workspace.ts"

type Duties = Pick<AgentCall, "produces" | "checkEdit"> & {
  brief: string
  /** What the user must be told once the call has answered. */
  caveat?: () => string | undefined
}

/** What a call is told, and what it must come back with. */
export function dutiesOf(task: Task, run: Run, workspace: Workspace): Duties {
  const success = (): string =>
    workflowOf(run).definesSuccess ? successBrief(successFiles(planPath(run), textsIn(workspace, run))) : ""
  switch (task.job) {
    case "review":
      return { produces: "findings", brief: sections(reviewerBrief(run, task.slot), success()) }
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
        : coderDuties(run, workspace)
  }
}

function coderDuties(run: Run, workspace: Workspace): Duties {
  const check = codeChecker(run, workspace)
  const refused = new Set<string>()
  return {
    produces: "edits",
    brief: answersBrief(run),
    checkEdit(edit, taken) {
      const why = check(edit, taken)
      if (why === undefined) refused.delete(edit.path)
      else refused.add(edit.path)
      return why
    },
    caveat: () =>
      refused.size > 0 ? `The coder's last edit to ${[...refused].join(", ")} could not be made.` : undefined,
  }
}

export function probesFor(task: Task, run: Run): Probes | undefined {
  if (workflowOf(run).probes) return { commands: true, web: true }
  return task.role === "author" ? { commands: false, web: true } : undefined
}

function draftChecker(run: Run, { target }: Workspace): AgentCall["checkEdit"] {
  const path = planPath(run)
  return (edit, taken) => {
    if (target.canonical(edit.path, run.current) !== path)
      return `The plan goes to ${path}, and nothing else is written.`
    if (taken.length > 0 && edit.old !== "") return whyNoAmendment(draftedPlan(taken), edit)
    return edit.old !== "" || edit.new.trim() === "" ? "Send the whole plan as `new`, with an empty `old`." : undefined
  }
}

function codeChecker(run: Run, workspace: Workspace): NonNullable<AgentCall["checkEdit"]> {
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
