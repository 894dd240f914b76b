import { prompt } from "../base/prompts.ts"
import { checkClaim, checkVerdict } from "../findings/evidence.ts"
import { artifactFoldersIn } from "../repo/artifact-folder.ts"
import type { AgentCall, Backend, CallHooks } from "../schema/backend.ts"
import type { RunEvent } from "../schema/events.ts"
import type { Report } from "../schema/findings.ts"
import type { Run } from "../schema/state.ts"
import type { Task } from "../schema/steps.ts"
import type { Snapshot } from "../schema/target.ts"
import { addedLines, unreviewedFix } from "../state/last-fix.ts"
import { lastRound, workflowOf } from "../state/select.ts"
import { familyOf } from "../state/tiers.ts"
import { sections } from "./briefs.ts"
import { excerptFor } from "./excerpt.ts"
import { dutiesOf, probesFor } from "./jobs.ts"
import { textsIn, type Workspace } from "./workspace.ts"

const SPENT = { kind: "spend-limit", message: "the spend limit is reached" } as const

const contexts = new WeakMap<Snapshot, Promise<string[]>>()

/** Built once for each snapshot, so that every agent sends the same bytes and the cache serves them. */
export function contextOf(snapshot: Snapshot, { target, hidden }: Workspace): Promise<string[]> {
  const context = contexts.get(snapshot) ?? target.context(snapshot, hidden)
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
  if (hooks.budget() <= 0) return { type: "failed", key, role, failure: SPENT }
  const snapshot = (task.job === "review" && lastRound(run)?.snapshot) || run.current
  const { brief, caveat, ...duties } = dutiesOf(task, run, workspace)
  const custom = task.job === "review" ? workspace.customReviewers.get(role) : undefined
  const excerpt = excerptFor(task, run, snapshot, workspace.target)
  const call: AgentCall = {
    key,
    role,
    family: familyOf(run, role),
    probes: probesFor(task, run),
    root: workspace.target.folder?.() ?? run.root,
    hidden: [
      ...workspace.hidden,
      ...artifactFoldersIn(run.settings.artifacts),
      ...(workspace.target.withheld?.(snapshot) ?? []),
    ],
    planAt: run.target.kind === "plan" ? (path) => workspace.target.textOf(path, snapshot) : undefined,
    system: prompt("system"),
    shared: task.job === "classify" ? [] : [...(await contextOf(snapshot, workspace)), ...excerpt],
    instructions: `Role: ${role}\n\n${sections(custom ? sections(prompt("custom"), custom) : promptFor(role, run), brief)}`,
    ...duties,
  }
  const result = await workspace.backend.run(call, hooks)
  if (!result.ok) return hooks.signal.aborted ? undefined : { type: "failed", key, role, failure: result.failure }

  const shortfall = caveat?.()
  if (shortfall) hooks.onCaveat?.(shortfall)
  const { findings: filed, ...answer } = result.answer
  const findings = [...filed, ...(workflowOf(run).impliedFindings?.(role, result.answer, snapshot) ?? [])]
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

function promptFor(role: string, run: Run): string {
  return prompt(workflowOf(run).prompts?.[role] ?? role)
}
