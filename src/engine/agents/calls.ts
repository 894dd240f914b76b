import { checkClaim, checkVerdict } from "../findings/evidence.ts"
import type { Report } from "../findings/schema.ts"
import { editChecker } from "../run/edit-check.ts"
import type { RunEvent } from "../run/events.ts"
import { addedLines, unreviewedFix } from "../run/last-fix.ts"
import { findingsById, lastRound, workflowOf } from "../run/select.ts"
import type { Run } from "../run/state.ts"
import type { Task } from "../run/steps.ts"
import type { Snapshot } from "../run/target.ts"
import { textsIn, type Workspace } from "../run/workspace.ts"
import type { AgentCall, Backend, CallHooks } from "./backend.ts"
import { fixerBrief, reviewerBrief, sections, verifierBrief } from "./briefs.ts"
import { prompt } from "./prompts.ts"

const contexts = new WeakMap<Snapshot, Promise<string[]>>()

/** Built once for each snapshot, so that every agent sends the same bytes and the cache serves them. */
export function contextOf(snapshot: Snapshot, { target }: Workspace): Promise<string[]> {
  const context = contexts.get(snapshot) ?? target.context(snapshot)
  contexts.set(snapshot, context)
  context.catch(() => contexts.delete(snapshot))
  return context
}

/** Runs one agent, and gives the event that records how it went. Undefined if it was called off. */
export async function callAgent(
  task: Task,
  run: Run,
  workspace: Workspace & { backend: Backend },
  hooks: CallHooks,
): Promise<RunEvent | undefined> {
  const { key, role } = task
  const snapshot = (task.job === "review" && lastRound(run)?.snapshot) || run.current
  const { brief, ...duties } = dutiesOf(task, run, workspace)
  const custom = workspace.customReviewers.get(role)
  const call: AgentCall = {
    key,
    role,
    root: run.root,
    hidden: workspace.hidden,
    system: prompt("system"),
    shared: await contextOf(snapshot, workspace),
    instructions: `Role: ${role}\n\n${sections(custom ? sections(prompt("custom"), custom) : promptFor(role, run), brief)}`,
    ...duties,
  }
  const result = await workspace.backend.run(call, hooks)
  if (!result.ok) return hooks.signal.aborted ? undefined : { type: "failed", key, role, failure: result.failure }

  const { findings, ...answer } = result.answer
  const round = run.rounds.length
  const sources = {
    texts: textsIn(workspace, run, snapshot),
    observed: result.observed,
    fixedLines: addedLines(findings.length > 0 ? unreviewedFix(run, round) : []),
  }
  const reports = findings.map((claim, index): Report => {
    const checked = checkClaim(claim, sources)
    const outsideDiff = workspace.target.isOutside?.(checked.path, checked.line, snapshot)
    return {
      ...claim,
      ...checked,
      outsideDiff,
      id: `${key}#${index + 1}`,
      reviewer: role,
      round,
      rule: null,
      subject: null,
    }
  })
  const verdict = answer.verdict && checkVerdict(answer.verdict, sources)
  return { type: "answered", key, answer: { ...answer, verdict }, reports }
}

type Duties = Pick<AgentCall, "produces" | "checkEdit"> & { brief: string }

function dutiesOf(task: Task, run: Run, workspace: Workspace): Duties {
  switch (task.job) {
    case "review":
      return { produces: "findings", brief: reviewerBrief(run, task.seat) }
    case "verify":
      return { produces: "verdict", brief: sections(...findingsById(run, [task.finding]).map(verifierBrief)) }
    case "fix":
      return {
        produces: "edits",
        brief: fixerBrief(run, task.batch),
        checkEdit: editChecker(run, workspace, task.batch.findings),
      }
  }
}

function promptFor(role: string, run: Run): string {
  return prompt(workflowOf(run).prompts?.[role] ?? role)
}
