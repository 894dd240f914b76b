import { type Block, paragraph } from "../cli/report/blocks.ts"
import { count } from "../engine/text/printable.ts"
import type { EvalReport } from "./report.ts"

const SIGNIFICANT = 0.05

/** The answer that the user came for. None is given on part of the cases: those that failed may be the hard ones. */
export function verdictBlocks({ status, head_to_head }: EvalReport): Block[] {
  if (status !== "complete")
    return [
      paragraph({ text: "No verdict: ", tone: status === "error" ? "bad" : "warn" }, "not every review finished."),
    ]
  if (!head_to_head) return []
  const { caught_beyond_checks: caught, plans, p_value } = head_to_head
  const winner = plans.ahead > plans.behind ? "The first round" : "The plain prompt"
  const p = p_value < 0.001 ? "p < 0.001" : `p = ${Number(p_value.toPrecision(2))}`
  return [
    paragraph(
      { text: p_value < SIGNIFICANT ? `${winner} caught more. ` : "No clear difference in catches. ", tone: "strong" },
      `Beyond the checks, the first round caught ${count(caught.review, "defect")} and the plain prompt ${caught.plain}. `,
      `The first round led on ${count(plans.ahead, "plan")}, trailed on ${plans.behind} and tied on ${plans.level} (sign test, ${p}).`,
    ),
  ]
}
