import { SEVERITIES } from "../findings/severity.ts"
import { count } from "../text/printable.ts"
import { awaitsGate, promptOf } from "./next-steps.ts"
import { blockingFindings, isReviewed, lastRound, needsReview } from "./select.ts"
import type { Finding, Run } from "./state.ts"

export const EXIT_CODES = {
  passed: 0,
  conditional: 0,
  clean: 0,
  blocked: 1,
  paused: 3,
  unreviewed: 3,
  error: 4,
} as const
export type Status = keyof typeof EXIT_CODES

export interface Outcome {
  status: Status
  reason: string
}

/** Where the run stands if it stops now. It is computed from the findings; no agent's opinion enters it. */
export function outcomeOf(run: Run): Outcome {
  const prompt = promptOf(run)
  if (prompt?.kind === "failed") {
    return { status: "error", reason: describeFailures(prompt.failures) }
  }
  if (prompt?.kind === "pause") return { status: "paused", reason: prompt.message }
  if (prompt?.kind === "question") {
    return { status: "paused", reason: `A question waits for your answer: ${prompt.questions[0]?.question}` }
  }
  const blocking = blockingFindings(run)
  if (blocking.length > 0) return { status: "blocked", reason: describeOpen(blocking) }
  if (hasPassed(run)) return { status: "passed", reason: "Every reviewer answered, and nothing blocking is open" }
  if (!run.settings.hasModel) {
    return { status: "unreviewed", reason: "No model was available; the built-in checks found nothing blocking" }
  }
  return { status: "paused", reason: "The run stopped before the review was complete" }
}

/** Whether the run has nothing more to do, and shows its result. */
export function isFinished(run: Run): boolean {
  return run.concluded || run.ended
}

/** The conditions of a pass that leaned on something; empty for a plain one. */
export function conditionsOf(_run: Run): string[] {
  return []
}

function hasPassed(run: Run): boolean {
  const round = lastRound(run)
  if (!round || round.seats.length === 0) return false
  return run.concluded && isReviewed(run, round) && !needsReview(run, round) && !awaitsGate(run)
}

/** Such as "1 blocker and 2 major findings are open". */
export function describeOpen(findings: readonly Pick<Finding, "severity">[]): string {
  const parts = SEVERITIES.flatMap((severity) => {
    const amount = findings.filter((finding) => finding.severity === severity).length
    return amount === 0 ? [] : [count(amount, severity === "blocker" ? severity : `${severity} finding`)]
  })
  return `${parts.join(" and ")} ${findings.length === 1 ? "is" : "are"} open`
}

function describeFailures(failures: readonly { role: string; message: string }[]): string {
  return [...Map.groupBy(failures, (failure) => failure.message)]
    .map(([message, same]) => {
      const roles = [...new Set(same.map((failure) => failure.role))].join(", ")
      return roles === "engine" ? message : `${roles} failed: ${message}`
    })
    .join("; ")
}
