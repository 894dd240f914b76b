import { UserError } from "../../engine/base/errors.ts"
import { EXIT_CODES } from "../../engine/rules/outcome.ts"
import { planStatus } from "../../engine/storage/status.ts"
import { textBlock } from "../../report/blocks.ts"
import type { Invocation } from "../commands.ts"
import { NOTHING_PICKED, planArgument } from "../plan-argument.ts"
import { printResult } from "../print-report.ts"
import { storeOf } from "../store.ts"

export async function run(invocation: Invocation): Promise<number> {
  if (invocation.operand === "-") {
    throw new UserError("status needs a file. For a piped plan, give the path that its review printed.")
  }
  const store = storeOf(invocation)
  const ref = await planArgument(invocation, store.root)
  if (!ref) return NOTHING_PICKED
  const { approved, reason, runId } = await planStatus(store, ref, invocation.flags["trust-records"])
  const verdict = approved
    ? ({ text: "APPROVED", tone: "good" } as const)
    : ({ text: "NOT APPROVED", tone: "bad" } as const)
  const result = { version: 1, approved, reason, path: ref.path, run: runId }
  await printResult(result, () => [textBlock(verdict, ` ${reason}`)], invocation)
  return approved ? EXIT_CODES.passed : EXIT_CODES.blocked
}
