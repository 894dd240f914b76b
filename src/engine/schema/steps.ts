import type { Failure, Question } from "./answer.ts"
import type { Batch, PauseReason, Proposal, ReviewerSlot, RunEvent } from "./events.ts"

/** A call to an agent. Its key is stable, so that an answer in the log is never paid for again. */
export type Task = { key: string; role: string } & (
  | { job: "review"; slot: ReviewerSlot }
  | { job: "verify"; finding: string }
  | { job: "fix"; batch: Batch }
  | { job: "classify" | "make" }
)

/** What the run needs from a person. Headless, it is why the run stops. */
export type Prompt =
  /** `stalled` says why closing triage led nowhere. */
  | { kind: "triage"; stalled?: string }
  | { kind: "approval"; proposal: Proposal }
  | { kind: "question"; questions: Question[] }
  | { kind: "pause"; reason: PauseReason; message: string }
  | { kind: "failed"; failures: (Pick<Failure, "message"> & { key: string; role: string })[] }

export type Effect =
  | "place"
  | "start-round"
  | "check"
  | "merge"
  | "call-gate"
  | "plan-fix"
  | "propose"
  | "apply"
  | "restore"
  | "write"
  | "commit"
  | "conclude"

export type Step =
  | { kind: "call"; task: Task }
  | { kind: "effect"; effect: Effect }
  /** With `afterMs`, only if the step is still due by then. */
  | { kind: "record"; event: RunEvent; afterMs?: number }
  | { kind: "ask"; prompt: Prompt }

export function effect(name: Effect): Step[] {
  return [{ kind: "effect", effect: name }]
}

export function record(event: RunEvent): Step[] {
  return [{ kind: "record", event }]
}

export function ask(prompt: Prompt): Step[] {
  return [{ kind: "ask", prompt }]
}

export function pause(reason: PauseReason, message: string): Step[] {
  return ask({ kind: "pause", reason, message })
}
