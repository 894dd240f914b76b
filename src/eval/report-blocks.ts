import { dollars } from "../engine/base/money.ts"
import { count } from "../engine/base/text/printable.ts"
import { faint, heading, type ReportBlock, type Span, textBlock } from "../report/blocks.ts"
import { duration } from "../report/wording.ts"
import type { ModelArm } from "./arms/arm.ts"
import type { EvalReport, ReportedCase, ReportedResult } from "./report.ts"
import type { Totals } from "./totals.ts"
import { ARM_NAMES, describeAgents, describeResult, describeSet, outOf } from "./wording.ts"

const falseIn = ({ cases, findings }: Totals["false_blocking"]["sound"]): string => (cases === 0 ? "-" : `${findings}`)

const MEASURES: [name: string, cell: (totals: Totals, cases: number) => string][] = [
  ["Defects caught", outOf],
  ["· within the checks' reach", ({ seen_in }) => outOf(seen_in.checks)],
  ["· seen in the plan", ({ seen_in }) => outOf(seen_in.plan)],
  ["· seen only in the code", ({ seen_in }) => outOf(seen_in.code)],
  ["· seen only by running something", ({ seen_in }) => outOf(seen_in.run)],
  ["Caught as blocking", ({ caught_blocking, defects }) => outOf({ caught: caught_blocking, defects })],
  ["Found, but wrongly dismissed", ({ wrongly_dismissed }) => `${wrongly_dismissed}`],
  ["False blocking, sound plans", ({ false_blocking }) => falseIn(false_blocking.sound)],
  ["False blocking, flawed plans", ({ false_blocking }) => falseIn(false_blocking.flawed)],
  ["Other findings to read", ({ other_findings }) => `${other_findings}`],
  ["Mean time per plan", ({ elapsed_ms }, cases) => timeOf(elapsed_ms / cases)],
  ["Cost of all plans", ({ usage }) => dollars(usage.cost_usd)],
]

function timeOf(ms: number): string {
  return ms < 1000 ? `${Math.round(ms)} ms` : duration(ms)
}

export function reportBlocks(report: EvalReport): ReportBlock[] {
  const { arms, cases, folder, caveats } = report
  const names = arms.map(({ arm }) => ARM_NAMES[arm])
  const set = describeSet(
    folder,
    cases.map(({ defects }) => defects.length),
  )
  const byModel = Map.groupBy(
    arms.filter(({ agents }) => agents.length > 0),
    ({ agents }) => describeAgents(agents),
  )
  const models = [...byModel].map(([model, same]) => [
    `${same.length > 1 ? "Model" : same.map(({ arm }) => ARM_NAMES[arm])}: ${model}`,
  ])
  return [
    { kind: "title", spans: ["Evaluation"] },
    heading("Defects caught and false blocking findings, by case"),
    { kind: "table", head: ["Case", ...names], rows: cases.map(caseRow) },
    textBlock(
      faint("A blocking finding counts as false if the case's answers do not list it; it may still be right. "),
      faint("--json shows every finding, and what it scored for."),
    ),
    // The totals and the model's name come last, so that both stay visible on a small screen.
    ...comparisonBlocks(report, names),
    { kind: "lines", lines: [[set], ...models, ...caveats.map((caveat) => [caveat])] },
    ...verdictBlocks(report),
    ...unfinishedBlocks(report),
  ]
}

function caseRow({ name, defects, results }: ReportedCase): Span[] {
  const cell = (result: ReportedResult): Span =>
    result.status === "finished"
      ? describeResult(result)
      : { text: result.status, tone: result.status === "failed" ? "bad" : "warn" }
  return [defects.length === 0 ? `${name} (sound)` : name, ...results.map(cell)]
}

function comparisonBlocks({ arms, compared, cases }: EvalReport, names: string[]): ReportBlock[] {
  if (compared.length === 0) return [textBlock("No case was finished by every arm, so there is nothing to compare.")]
  const rows = MEASURES.map(([name, cell]) => [
    name,
    ...arms.map(({ totals }) => (totals ? cell(totals, compared.length) : "-")),
  ])
  const part = `Totals of the ${compared.length} of ${cases.length} cases that every arm finished`
  return [
    heading(compared.length < cases.length ? part : "Totals"),
    { kind: "table", head: ["Measure", ...names], rows },
  ]
}

function unfinishedBlocks({ cases, status }: EvalReport): ReportBlock[] {
  const unfinished = cases.flatMap(({ name, results }) =>
    results.flatMap((result) => (result.status === "finished" ? [] : [{ name, ...result }])),
  )
  if (unfinished.length === 0) return []
  const items = [...Map.groupBy(unfinished, (one) => `${one.status}: ${one.failure.message}`)].map(([why, same]) => {
    const which = same.map(({ name, arm }) => `${name} (${ARM_NAMES[arm].toLowerCase()})`)
    return [`${which.length > 3 ? count(which.length, "review") : which.join(", ")} ${why}`]
  })
  const advice = status === "error" ? "to try these again" : "to go on"
  return [
    heading("Not finished"),
    { kind: "list", items },
    textBlock(`Run the command again, without --fresh, ${advice}. Finished work is kept.`),
  ]
}

const SIGNIFICANT = 0.05

/**
 * States which arm did better. It gives no verdict unless every case finished, since the others may be the hard ones.
 */
export function verdictBlocks({ status, head_to_head, arms }: EvalReport): ReportBlock[] {
  if (status !== "complete")
    return [
      textBlock({ text: "No verdict: ", tone: status === "error" ? "bad" : "warn" }, "not every review finished."),
    ]
  if (!head_to_head) return []
  const { caught_beyond_checks: caught, plans, p_value } = head_to_head
  const winner = plans.ahead > plans.behind ? "The first round" : "The plain prompt"
  const p = p_value < 0.001 ? "p < 0.001" : `p = ${Number(p_value.toPrecision(2))}`
  const falseIn = (name: ModelArm): number => {
    const wrong = arms.find(({ arm }) => arm === name)?.totals?.false_blocking
    return wrong ? wrong.sound.findings + wrong.flawed.findings : 0
  }
  return [
    textBlock(
      { text: p_value < SIGNIFICANT ? `${winner} caught more. ` : "No clear difference in catches. ", tone: "strong" },
      `Beyond the checks, the first round caught ${count(caught.review, "defect")} and the plain prompt ${caught.plain}. `,
      `The first round led on ${count(plans.ahead, "plan")}, trailed on ${plans.behind} and tied on ${plans.level} (sign test, ${p}). `,
      `It raised ${count(falseIn("review"), "false blocking finding")}, against ${falseIn("plain")}.`,
    ),
  ]
}
