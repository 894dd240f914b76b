import { prompt } from "../base/prompts.ts"
import { joinParagraphs } from "../base/text/paragraphs.ts"
import { checkClaim, checkVerdict } from "../findings/evidence.ts"
import { failureIfUnfinished } from "../rules/unfinished-reviews.ts"
import type { AgentCall, Backend, CallHooks } from "../schema/backend.ts"
import type { RunEvent } from "../schema/events.ts"
import type { Report } from "../schema/findings.ts"
import { isAtLeast } from "../schema/severity.ts"
import type { Run } from "../schema/state.ts"
import type { Call } from "../schema/steps.ts"
import type { Snapshot } from "../schema/target.ts"
import { addedLines, unreviewedFix } from "../state/last-fix.ts"
import { blocks, lastRound, workflowOf } from "../state/select.ts"
import { modelSizeOf } from "../state/tiers.ts"
import { Shell } from "../tools/shell.ts"
import { jobOf } from "./jobs.ts"
import { permissionsFor } from "./permissions.ts"
import { reproduce } from "./reproduce.ts"
import { scopeOf, textsIn, type Workspace } from "./workspace.ts"

const SPEND_LIMIT_REACHED = { kind: "spend-limit", message: "the spend limit is reached" } as const

/** These reviewers build and test the work, so they usually finish last. */
const SLOWEST_ROLES = ["skeptic", "logic"]

const contexts = new WeakMap<Snapshot, Promise<string[]>>()

/** Gives the blocks that show the target to agents. They are built once per snapshot, so the prompt cache serves them. */
export function contextOf(snapshot: Snapshot, { target, hidden }: Workspace): Promise<string[]> {
  const context = contexts.get(snapshot) ?? target.context(snapshot, hidden)
  contexts.set(snapshot, context)
  context.catch(() => contexts.delete(snapshot))
  return context
}

/** Runs one agent, checks its evidence, and gives the event that records the result. A cancelled call gives none. */
export async function callAgent(
  call: Call,
  run: Run,
  workspace: Workspace & { backend: Backend },
  hooks: CallHooks,
): Promise<RunEvent | undefined> {
  const { key, role } = call
  if (call.job === "reproduce") return reproduce(call.script, run, workspace, hooks)
  if (hooks.budget() <= 0) return { type: "failed", key, role, failure: SPEND_LIMIT_REACHED }
  const snapshot = (call.job === "review" && lastRound(run)?.snapshot) || run.current
  const job = jobOf(call)
  const brief = job.brief(call, run, workspace)
  const custom = call.job === "review" ? workspace.customReviewers.get(role)?.instructions : undefined
  const focus = job.excerpt?.(call, run)
  const excerpt = focus && workspace.target.excerpt?.(snapshot, focus)
  const checkEdit = job.editChecker?.(call, run, workspace)
  const refusedPaths = new Set<string>()
  const scope = scopeOf(workspace, run, snapshot)
  const [{ commands, web }, context] = await Promise.all([
    permissionsFor(call, run, hooks),
    job.omitsTarget ? [] : contextOf(snapshot, workspace),
  ])
  await using shell = commands === "none" ? undefined : new Shell(scope, hooks, commands === "ask")
  const instructions = joinParagraphs(
    custom ? joinParagraphs(prompt("custom"), custom) : promptFor(role, run),
    !job.omitsTarget && commandsBrief(run, job.produces, shell !== undefined),
    brief,
  )
  const agentCall: AgentCall = {
    key,
    role,
    produces: job.produces,
    size: job.modelSize ?? modelSizeOf(run, role),
    ...scope,
    web,
    takesLongest: SLOWEST_ROLES.includes(role),
    runCommand: shell && ((command) => shell.run(command)),
    asksEffort: workflowOf(run).givesGo,
    system: prompt("system"),
    shared: [...context, ...(excerpt ? [excerpt] : [])],
    instructions: `Role: ${role}\n\n${instructions}`,
    checkEdit:
      checkEdit &&
      ((edit, taken) => {
        const why = checkEdit(edit, taken)
        if (why === undefined) refusedPaths.delete(edit.path)
        else refusedPaths.add(edit.path)
        return why
      }),
  }
  const result = await workspace.backend.run(agentCall, hooks)
  if (!result.ok) return hooks.signal.aborted ? undefined : { type: "failed", key, role, failure: result.failure }

  if (call.job === "make" && role === "coder" && refusedPaths.size > 0) {
    hooks.onCaveat?.(`The coder's last edit to ${[...refusedPaths].join(", ")} could not be made.`)
  }
  const blocksRun = result.answer.findings.some(({ severity, preexisting }) => !preexisting && blocks(run, severity))
  const unfinished = call.job === "review" && !blocksRun && failureIfUnfinished(key, role, result.answer.summary)
  if (unfinished) return unfinished
  const { findings: filed, ...answer } = result.answer
  const findings = [...filed, ...(workflowOf(run).impliedFindings?.(role, result.answer, snapshot) ?? [])]
  const round = run.rounds.length
  const sources = {
    texts: textsIn(workspace, run, snapshot),
    observed: [...(shell?.observed ?? []), ...result.observed],
    fixedLines: addedLines(findings.length > 0 ? unreviewedFix(run, round) : []),
  }
  // Only findings on code keep their script. A fix to a plan changes no code, so no script could show that it worked.
  const scriptOf = ({ reproduction }: { reproduction?: string | null }): string | null =>
    run.target.kind === "diff" ? (reproduction ?? null) : null
  // A review that is tried again may have left reports from its unfinished attempt, whose ids are taken.
  const taken = run.findings.flatMap(({ reports }) => reports).filter(({ id }) => id.startsWith(`${key}#`)).length
  const reports = findings.map((claim, index): Report => {
    const checked = checkClaim(claim, sources)
    const outsideDiff = workspace.target.isOutside?.(checked.path, checked.line, snapshot)
    return {
      ...claim,
      ...checked,
      severity: claim.preexisting && isAtLeast(claim.severity, "minor") ? "minor" : claim.severity,
      reproduction: scriptOf(claim),
      outsideDiff,
      id: `${key}#${taken + index + 1}`,
      reviewer: role,
      round,
      rule: null,
      subject: null,
    }
  })
  const verdict = answer.verdict && checkVerdict({ ...answer.verdict, reproduction: scriptOf(answer.verdict) }, sources)
  const { name, model } = workspace.backend.describe(role, agentCall.size)
  return { type: "answered", key, answer: { ...answer, verdict, model: `${name} ${model}` }, reports }
}

/** Tells an agent whether it can run commands, and how to use them. */
function commandsBrief(run: Run, produces: AgentCall["produces"], canRun: boolean): string {
  if (!canRun) return prompt("no-commands")
  if (run.target.kind !== "diff" || (produces !== "findings" && produces !== "verdict")) return prompt("commands")
  const before =
    "To run the code from before the change, keep your scripts in /tmp and switch with " +
    `\`git add -A; git commit -qm now; git checkout -q ${run.target.base}\`. \`git checkout -q -\` comes back.`
  return joinParagraphs(prompt("commands"), before, prompt("reproduction"))
}

function promptFor(role: string, run: Run): string {
  return prompt(workflowOf(run).prompts?.[role] ?? role)
}
