import type { Decision, Verdict } from "../findings/schema.ts"
import type { RunEvent } from "./events.ts"
import { blockingFindings, isVerifying } from "./select.ts"
import type { Finding, Run } from "./state.ts"
import type { Task } from "./steps.ts"

const STATE_AFTER: Record<Verdict["verdict"], Decision["state"]> = {
  confirmed: "accepted",
  refuted: "rejected",
  harmless: "rejected",
  unverifiable: "open",
}

export function verifierTasks(run: Run): Task[] {
  return run.findings.flatMap((finding) =>
    finding.verification && isVerifying(finding)
      ? [{ key: finding.verification.key, role: "verifier", job: "verify", finding: finding.id }]
      : [],
  )
}

/** Sends the blocking rows that no one has decided to the verifier. */
export function verifyUndecided(run: Run): RunEvent | undefined {
  if (!run.settings.hasModel) return undefined
  const ids = blockingFindings(run)
    .filter((finding) => finding.decision.state === "open" && !finding.verification)
    .map((finding) => finding.id)
  return ids.length > 0 ? { type: "verifying", ids, byUser: false } : undefined
}

/** Weighs a verdict that has come in. A row that the user has decided meanwhile is no longer verifying, and is left. */
export function weighVerdict(run: Run): RunEvent | undefined {
  for (const finding of run.findings.filter(isVerifying)) {
    const verdict = run.answers[finding.verification?.key ?? ""]?.verdict
    if (verdict) return judge(finding, verdict)
  }
  return undefined
}

function judge({ id, severity, demotions }: Finding, { verdict, reason }: Verdict): RunEvent {
  const decision: Decision = { state: STATE_AFTER[verdict], by: "verifier", reason: `${verdict}: ${reason}` }
  return { type: "judged", id, decision, severity, demotions }
}
