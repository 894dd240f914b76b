import { count } from "../engine/base/text/printable.ts"
import { paragraph, type ReportBlock } from "../report/blocks.ts"
import type { ModelArm } from "./arms/arm.ts"
import type { EvalReport } from "./report.ts"

const SIGNIFICANT = 0.05

/** The answer that the user came for. None is given on part of the cases: those that failed may be the hard ones. */
export function verdictBlocks({ status, head_to_head, arms }: EvalReport): ReportBlock[] {
  if (status !== "complete")
    return [
      paragraph({ text: "No verdict: ", tone: status === "error" ? "bad" : "warn" }, "not every review finished."),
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
    paragraph(
      { text: p_value < SIGNIFICANT ? `${winner} caught more. ` : "No clear difference in catches. ", tone: "strong" },
      `Beyond the checks, the first round caught ${count(caught.review, "defect")} and the plain prompt ${caught.plain}. `,
      `The first round led on ${count(plans.ahead, "plan")}, trailed on ${plans.behind} and tied on ${plans.level} (sign test, ${p}). `,
      `It raised ${count(falseIn("review"), "false blocking finding")}, against ${falseIn("plain")}.`,
    ),
  ]
}
