import { count, oneLine } from "../../engine/base/text/printable.ts"
import { GATE } from "../../engine/rules/next-steps.ts"
import { reproduceKey, reviewKey } from "../../engine/schema/call-keys.ts"
import type { Run } from "../../engine/schema/state.ts"
import { EXPLAINER } from "../../engine/state/threads.ts"
import { tierOf } from "../../engine/state/tiers.ts"
import { describeReproduction } from "../../report/proof.ts"
import type { Pane, Panes } from "./live.ts"
import { shownRound, type View } from "./view.ts"

export interface ShownAgent {
  key: string
  name: string
  status: "waiting" | "running" | "done" | "failed"
  /** A short summary of the answer, such as "3 found". */
  result: string
  /** The call's streamed output. Undefined if the call has not started, or was made before the run was resumed. */
  pane: Pane | undefined
}

/** Lists the shown round's reviewers, then its other calls in the order in which they began. */
export function agentsOf(view: View, panes: Panes): ShownAgent[] {
  const { run } = view
  const round = run.rounds[shownRound(view) - 1]
  if (!round || run.authoring) return [...panes.values()].flatMap((pane) => nonReviewer(run, pane, panes))
  const gateKey = reviewKey(round, GATE.name)
  const hasGate = panes.has(gateKey) || gateKey in run.answers || gateKey in run.failures
  const reviewers = [...round.slots, ...(hasGate ? [GATE] : [])].map(({ name }): ShownAgent => {
    const key = reviewKey(round, name)
    const unanswered = run.settings.hasModel ? "" : "not run"
    const result = key in run.answers ? `${countFound(run, key)} found` : unanswered
    return { key, name: oneLine(name), status: statusOf(run, key, panes), result, pane: panes.get(key) }
  })
  const others = round === run.rounds.at(-1) ? [...panes.values()].flatMap((pane) => nonReviewer(run, pane, panes)) : []
  return [...reviewers, ...others]
}

export function chosenAgent(view: View, agents: readonly ShownAgent[]): ShownAgent | undefined {
  return agents.find((agent) => agent.key === view.agentKey) ?? agents[0]
}

function nonReviewer(run: Run, pane: Pane, panes: Panes): ShownAgent[] {
  const { call } = pane
  if (call.job === "reproduce") return [reproduction(run, pane, call.script)]
  const status = statusOf(run, call.key, panes)
  // The explainer has no pane, since its answer is shown below the question.
  if (call.job === "review" || call.role === EXPLAINER || status === "waiting") return []
  const answer = run.answers[call.key]
  const tier = call.job === "classify" ? tierOf(run) : undefined
  const result =
    answer && call.job !== "side" ? (answer.verdict?.verdict ?? tier ?? count(answer.edits.length, "edit")) : ""
  return [{ key: call.key, name: pane.label, status, result, pane }]
}

/** A finding's script, which the engine runs. Its pane shows the script, since it has no model's output to show. */
function reproduction(run: Run, pane: Pane, script: string): ShownAgent {
  const { result } = run.scriptRuns.findLast((one) => reproduceKey(one.script, one.sha256) === pane.call.key) ?? {}
  return {
    key: pane.call.key,
    name: pane.label,
    status: pane.endedAt === null ? "running" : "done",
    result: describeReproduction({ script, before: result ?? null, after: null }),
    pane: {
      ...pane,
      entries: [
        { kind: "tool", text: `$ ${script}` },
        { kind: "text", text: result?.output ?? "" },
      ],
    },
  }
}

function statusOf(run: Run, key: string, panes: Panes): ShownAgent["status"] {
  if (key in run.answers) return "done"
  if (key in run.failures) return "failed"
  return panes.get(key)?.endedAt === null ? "running" : "waiting"
}

const foundCounts = new WeakMap<Run, Map<string, unknown[]>>()

function countFound(run: Run, key: string): number {
  const byCall =
    foundCounts.get(run) ??
    Map.groupBy([...run.unmerged, ...run.findings.flatMap(({ reports }) => reports)], ({ round, reviewer }) =>
      reviewKey({ number: round }, reviewer),
    )
  foundCounts.set(run, byCall)
  return byCall.get(key)?.length ?? 0
}
