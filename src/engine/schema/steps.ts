import type { Failure, Question } from "./answer.ts"
import type { Batch, PauseReason, Proposal, ReviewerSlot, RunEvent } from "./events.ts"

/** A call to an agent that is due. `job` names its row in the table of jobs, and `key` is built in `call-keys.ts`. */
export type Call = { key: string; role: string } & (
  | { job: "review"; slot: ReviewerSlot }
  | { job: "verify"; finding: string }
  | { job: "fix"; batch: Batch }
  /** The engine runs a finding's script itself. No model takes part, but it runs beside the agents as they do. */
  | { job: "reproduce"; finding: string; script: string }
  | { job: "classify" }
  | { job: "make" }
  | ({ job: "side" } & SideRequest)
)

/** What a side call is about. A side call runs beside the review, and the outcome does not depend on it. */
export interface SideRequest {
  /** Becomes part of the call's key, so requests of one job with the same id are answered once. */
  id: string
  /** The ids of the findings that it concerns. */
  findings: string[]
  /** Further input for the brief, such as the user's question. */
  text?: string
}

/** What the run needs from a person. Headless, it is why the run stops. */
export type Prompt =
  /** `stalled` says why the run cannot continue although triage is closed. */
  | { kind: "triage"; stalled?: string }
  | { kind: "approval"; proposal: Proposal }
  | { kind: "question"; questions: Question[] }
  | { kind: "pause"; reason: PauseReason; message: string }
  | { kind: "failed"; failures: (Pick<Failure, "message"> & { key: string; role: string })[] }

/** A step that the engine performs itself, with no agent. */
export type Effect =
  | "stage-draft"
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

/** Something that is due: an agent call, an effect, an event to log, or a prompt for the user. */
export type Step =
  | { kind: "call"; call: Call }
  | { kind: "effect"; effect: Effect }
  /** Logs an event. With `afterMs`, it is logged after that delay, and only if it is still due. */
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
