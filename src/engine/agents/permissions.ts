import { sandboxStatus } from "../sandbox/status.ts"
import type { AgentCall, CallHooks } from "../schema/backend.ts"
import type { Run } from "../schema/state.ts"
import type { Call } from "../schema/steps.ts"
import { assumedBy } from "../state/proof.ts"
import { findingById, workflowOf } from "../state/select.ts"
import { jobOf } from "./jobs.ts"

/** What one call may do besides reading the repository. */
export interface Permissions extends Pick<AgentCall, "web"> {
  /** With `ask`, there is no sandbox, and the user is asked about each command. */
  commands: "sandbox" | "ask" | "none"
}

export function noSandboxCaveat(remedy: string | null): string {
  return `There is no sandbox, so agents only read: nothing was run to test a finding or a fix. ${remedy}`
}

export async function permissionsFor(call: Call, run: Run, hooks: CallHooks): Promise<Permissions> {
  const { probes } = workflowOf(run)
  const web = webFor(call, run)
  if (!run.settings.commands || jobOf(call).omitsTarget) return { commands: "none", web }
  const { available, remedy } = await sandboxStatus(run.origin)
  if (available) return { commands: "sandbox", web }
  // A debate depends on commands, so without a sandbox it asks the user about each one instead of going without.
  if (probes && hooks.permit) return { commands: "ask", web }
  hooks.onCaveat?.(noSandboxCaveat(remedy))
  return { commands: "none", web }
}

/** The search tool changes the cached prefix of a request, so a verifier gets it only when it has an assumption to check. */
function webFor(call: Call, run: Run): AgentCall["web"] {
  if (!run.settings.web) return undefined
  if (workflowOf(run).probes || call.role === "author") return "expected"
  const finding = call.job === "verify" ? findingById(run, call.finding) : undefined
  return finding && assumedBy(finding.reports).length > 0 ? "optional" : undefined
}
