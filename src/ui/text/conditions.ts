import { oneLine } from "../../engine/base/text/printable.ts"
import { caveatsOf, conditionsOf } from "../../engine/rules/conditions.ts"
import type { Run } from "../../engine/schema/state.ts"
import { fit, hangingIndent, sections } from "./layout.ts"
import { bold, dim, warning } from "./style.ts"

const EFFORT_WIDTH = 18

/** Lists the conditions of a conditional pass, and the caveats that apply to the result. */
export function conditionLines(run: Run, width: number): string[] {
  const conditions = conditionsOf(run)
  const cells = (id: string, priority: string, effort: string): string =>
    `  ${id.padEnd(4)}${priority.padEnd(10)}${fit(effort, EFFORT_WIDTH)}  `
  const rows = conditions.flatMap(({ condition, finding, effort, priority }) =>
    hangingIndent(
      priority ? cells(finding ?? "", priority, oneLine(effort ?? "not given")) : warning("  ! "),
      condition,
      width,
    ),
  )
  const head = conditions.some(({ priority }) => priority) ? [dim(`${cells("", "priority", "effort")}condition`)] : []
  const caveats = caveatsOf(run).flatMap((caveat) => hangingIndent(warning("  ! "), caveat, width))
  return sections(
    rows.length > 0 ? [bold("Conditions"), ...head, ...rows] : [],
    caveats.length > 0 ? [bold("Bear in mind"), ...caveats] : [],
  )
}
