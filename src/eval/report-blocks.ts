import { type Block, faint, heading, paragraph, type Span } from "../cli/report/blocks.ts"
import { duration, money } from "../cli/report/wording.ts"
import { count } from "../engine/text/printable.ts"
import type { Arm } from "./arms/arm.ts"
import type { EvalReport, ReportedCase, ReportedResult, Totals } from "./report.ts"

export const ARM_NAMES: Record<Arm, string> = { checks: "Checks", plain: "Plain prompt", review: "First round" }

const outOf = ({ caught, defects }: Pick<Totals, "caught" | "defects">): string =>
  defects === 0 ? "-" : `${caught} of ${defects}`
const falseIn = ({ cases, findings }: Totals["false_blocking"]["sound"]): string => (cases === 0 ? "-" : `${findings}`)

const MEASURES: [name: string, cell: (totals: Totals, cases: number) => string][] = [
  ["Defects caught", outOf],
  ["· within the checks' reach", ({ seen_in }) => outOf(seen_in.checks)],
  ["· seen in the plan", ({ seen_in }) => outOf(seen_in.plan)],
  ["· seen only in the code", ({ seen_in }) => outOf(seen_in.code)],
  ["Caught as blocking", ({ caught_blocking, defects }) => outOf({ caught: caught_blocking, defects })],
  ["False blocking, sound plans", ({ false_blocking }) => falseIn(false_blocking.sound)],
  ["False blocking, flawed plans", ({ false_blocking }) => falseIn(false_blocking.flawed)],
  ["Mean time per plan", ({ elapsed_ms }, cases) => timeOf(elapsed_ms / cases)],
  ["Cost of all plans", ({ usage }) => money(usage.cost_usd)],
]

function timeOf(ms: number): string {
  return ms < 1000 ? `${Math.round(ms)} ms` : duration(ms)
}

export function describeSet(folder: string | null, defectsOfCases: number[]): string {
  const sound = defectsOfCases.filter((defects) => defects === 0).length
  const defects = defectsOfCases.reduce((sum, more) => sum + more, 0)
  const size = `${count(defectsOfCases.length, "case")}, ${sound} sound, with ${count(defects, "defect")}`
  return `${folder ?? "The bundled, model-written set"}: ${size}`
}

export function describeAgents(agents: { backend: string; model: string; effort: string | null }[]): string {
  const labels = agents.map(
    ({ backend, model, effort }) => `${model} on ${backend}${effort ? `, ${effort} effort` : ""}`,
  )
  return [...new Set(labels)].join(" + ")
}

export function describeResult(result: ReportedResult): string {
  if (result.status !== "finished") return result.status
  const { caught, missed, false_blocking } = result
  const defects = caught.length + missed.length
  const wrong = false_blocking.length > 0 ? [`${false_blocking.length} false`] : []
  return [...(defects > 0 ? [outOf({ caught: caught.length, defects })] : []), ...wrong].join(", ") || "none false"
}

export function reportBlocks(report: EvalReport): Block[] {
  const { arms, cases, folder, caveats } = report
  const names = arms.map(({ arm }) => ARM_NAMES[arm])
  const set = describeSet(
    folder,
    cases.map(({ defects }) => defects.length),
  )
  const models = arms.flatMap(({ arm, agents }) =>
    agents.length > 0 ? [[`${ARM_NAMES[arm]}: ${describeAgents(agents)}`]] : [],
  )
  const noModel = ['No model was available, so only the checks ran. See "review-tui doctor".']
  return [
    { kind: "title", spans: ["Evaluation"] },
    { kind: "lines", lines: [[set], ...(models.length > 0 ? models : [noModel])] },
    heading("Defects caught and false blocking findings, by case"),
    { kind: "table", head: ["Case", ...names], rows: cases.map(caseRow) },
    ...unfinishedBlocks(report),
    ...comparisonBlocks(report, names),
    ...caveats.map((caveat) => paragraph(caveat)),
    paragraph(
      faint("A blocking finding counts as false if the case's answers do not list it; it may still be right. "),
      faint("--json shows every finding, and what it scored for."),
    ),
  ]
}

function caseRow({ name, defects, results }: ReportedCase): Span[] {
  const cell = (result: ReportedResult): Span =>
    result.status === "finished"
      ? describeResult(result)
      : { text: result.status, tone: result.status === "failed" ? "bad" : "warn" }
  return [defects.length === 0 ? `${name} (sound)` : name, ...results.map(cell)]
}

function comparisonBlocks({ arms, compared, cases }: EvalReport, names: string[]): Block[] {
  if (compared.length === 0) return [paragraph("No case was finished by every arm, so there is nothing to compare.")]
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

function unfinishedBlocks({ cases, status }: EvalReport): Block[] {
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
    paragraph(`Run the command again, without --fresh, ${advice}. Finished work is kept.`),
  ]
}
