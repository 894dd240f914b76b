import { planTarget } from "../../engine/plan/target.ts"
import { isAtLeast } from "../../engine/schema/severity.ts"
import { plan } from "../../engine/workflows/plan.ts"
import type { CaseCopy } from "../copy.ts"
import { type ArmFinding, wordingOf } from "./arm.ts"

/** Runs the `checks` arm, which finds what `review-tui check` finds. */
export async function checkFindings({ root, ref }: CaseCopy): Promise<ArmFinding[]> {
  const target = planTarget(root, ref)
  return (await target.check(await target.read())).map(({ severity, line, quote, title, problem }, index) => ({
    id: `F${index + 1}`,
    severity,
    blocking: isAtLeast(severity, plan.blocksAt),
    line,
    quote,
    dismissed: null,
    wordings: [wordingOf("check", { title, problem, scenario: "" })],
  }))
}
