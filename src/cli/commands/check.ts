import { planTarget } from "../../engine/plan/target.ts"
import { findRoot } from "../../engine/repo/root.ts"
import { targetName } from "../../engine/schema/target.ts"
import { recordedRejections } from "../../engine/storage/records.ts"
import { reportOfCheck } from "../../report/of-check.ts"
import type { Invocation } from "../commands.ts"
import { NOTHING_PICKED, planArgument } from "../plan-argument.ts"
import { printReport } from "../print-report.ts"

export async function run(invocation: Invocation): Promise<number> {
  const root = findRoot(invocation.cwd, invocation.flags.repo ?? null)
  const ref = await planArgument(invocation, root)
  if (!ref) return NOTHING_PICKED
  const rejections = invocation.flags["trust-records"] ? recordedRejections(root, targetName(ref)) : []
  return printReport(await reportOfCheck(ref, planTarget(root, ref), rejections), invocation)
}
