import { prompt } from "../../engine/base/prompts.ts"
import { numbered } from "../../engine/base/text/lines.ts"
import { sandboxStatus } from "../../engine/sandbox/status.ts"
import type { AgentCall, CallHooks } from "../../engine/schema/backend.ts"
import { isAtLeast } from "../../engine/schema/severity.ts"
import { addUsage } from "../../engine/state/reduce.ts"
import { Shell } from "../../engine/tools/shell.ts"
import { plan } from "../../engine/workflows/plan.ts"
import type { CaseCopy } from "../copy.ts"
import { type ArmContext, type Attempt, NO_USAGE, wordingOf } from "./arm.ts"

export const PLAIN = "plain"

/**
 * Runs the baseline arm: one agent with the reviewers' tools, but without their instructions, hints or preloaded files.
 */
export async function plainReview(
  { root, ref }: CaseCopy,
  text: string,
  { backend, signal, hidden }: ArmContext,
): Promise<Attempt> {
  const call: AgentCall = {
    key: PLAIN,
    role: PLAIN,
    produces: "findings",
    root,
    hidden,
    system: prompt(PLAIN),
    shared: [`This is ${ref.path}, with line numbers:\n\n${numbered(text)}`],
    instructions: `Role: ${PLAIN}\n\nReview this plan against the repository${ref.spec ? ` and its spec, ${ref.spec}` : ""}.`,
  }
  const started = performance.now()
  const caveats = new Set<string>()
  let usage = NO_USAGE
  const hooks: CallHooks = {
    signal,
    onActivity() {},
    onUsage(more) {
      usage = addUsage(usage, more)
    },
    onCaveat: (caveat) => caveats.add(caveat),
    budget: () => Infinity,
  }
  await using shell = (await sandboxStatus(root)).available ? new Shell(call, hooks) : undefined
  const commands = shell && { runCommand: (command: string) => shell.run(command) }
  const result = await backend.run({ ...call, ...commands }, hooks)
  if (!result.ok) return { failure: result.failure }
  const findings = result.answer.findings.map((claim, index) => ({
    id: `F${index + 1}`,
    severity: claim.severity,
    blocking: isAtLeast(claim.severity, plan.blocksAt),
    line: claim.line,
    quote: claim.quote,
    dismissed: null,
    wordings: [wordingOf(PLAIN, claim)],
  }))
  return { findings, elapsedMs: Math.round(performance.now() - started), usage, resumed: false, caveats: [...caveats] }
}
