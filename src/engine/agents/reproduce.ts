import { messageOf } from "../base/errors.ts"
import { describeLimit } from "../sandbox/limits.ts"
import { sandboxStatus } from "../sandbox/status.ts"
import { Workbench } from "../sandbox/workbench.ts"
import type { CallHooks } from "../schema/backend.ts"
import type { RunEvent } from "../schema/events.ts"
import type { ScriptResult } from "../schema/findings.ts"
import type { Run } from "../schema/state.ts"
import { noSandboxCaveat } from "./permissions.ts"
import { scopeOf, type Workspace } from "./workspace.ts"

/** The exit code that shells give to a command that was killed. */
const KILLED = 137

/** Runs a finding's script in a fresh workbench, and gives the event that records the result. A cancelled run gives none. */
export async function reproduce(
  script: string,
  run: Run,
  workspace: Workspace,
  hooks: CallHooks,
): Promise<RunEvent | undefined> {
  const result = await attempt(script, run, workspace, hooks).catch((error) => {
    if (!hooks.signal.aborted) hooks.onCaveat?.(`A reproduction could not be run: ${messageOf(error)}.`)
    return null
  })
  return hooks.signal.aborted ? undefined : { type: "reproduced", script, sha256: run.current.sha256, result }
}

async function attempt(script: string, run: Run, workspace: Workspace, hooks: CallHooks): Promise<ScriptResult | null> {
  const { available, remedy } = await sandboxStatus(run.origin)
  if (!available) {
    hooks.onCaveat?.(noSandboxCaveat(remedy))
    return null
  }
  hooks.onActivity({ kind: "tool", line: "run the finding's script" })
  await using workbench = new Workbench(scopeOf(workspace, run, run.current))
  const { output, end, code } = await workbench.run(script, hooks.signal)
  const stopped = end === "exit" || end === "cancelled" ? "" : `\n[${describeLimit(end, workbench.limits)}.]`
  return { exit: code ?? KILLED, output: output.trimEnd() + stopped }
}
