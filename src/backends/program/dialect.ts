import type { Environment } from "../../engine/base/environment.ts"
import type { Failure, Observation } from "../../engine/schema/answer.ts"
import type { AgentCall, CallHooks } from "../../engine/schema/backend.ts"
import type { RetryableFault } from "../retry.ts"
import type { ProgramOptions } from "./options.ts"
import type { Sign } from "./process.ts"

/** What an agent gave as its answer: a value, or text that may or may not hold one. */
export type Said = { value: unknown } | { text: string }

/** The answers of one process, in order: a program may send one back to be mended before we see it. */
export type Outcome = Said[] | Failure | RetryableFault

export interface Setting {
  call: AgentCall
  hooks: CallHooks
  options: ProgramOptions
  /** An empty, private folder that is removed after the call. */
  scratch: string
}

/** Follows the events of one process. */
export interface Listener {
  take(event: unknown): Sign
  /** Called once, after the process has ended, and bills what is left. Undefined if it never said how it ended. */
  end(): Outcome | undefined
  readonly observed: readonly Observation[]
}

export interface Prepared {
  args: string[]
  /** Added to the user's. */
  env: Environment
  listen(): Listener
}

/** All that differs from one program to another. */
export interface Dialect {
  /** As its makers call it. */
  title: string
  /** Milliseconds without progress after which it counts as stuck. */
  idle: number
  prepare(setting: Setting): Promise<Prepared | Failure>
}
