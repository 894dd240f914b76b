import type { Environment } from "../../engine/base/environment.ts"
import type { Failure, Observation } from "../../engine/schema/answer.ts"
import type { AgentCall, CallHooks } from "../../engine/schema/backend.ts"
import type { RetryableFault } from "../retry.ts"
import type { ProgramOptions } from "./options.ts"
import type { LineStatus } from "./process.ts"
import type { ProgramTools } from "./tools.ts"
import type { ProcessSpec } from "./watchdog.ts"

/** An agent's answer before it is checked: a value, or text that may hold one. */
export type RawAnswer = { value: unknown } | { text: string }

/** A rate limit that the program did not wait out. It is retried, and `pause` is the result if it lasts. */
export interface Throttle extends RetryableFault {
  pause: Failure
}

/** The answers of one process in order, or its fault. There are several if the program itself asked for a repair. */
export type ProcessResult = RawAnswer[] | Failure | RetryableFault | Throttle

/** One agent call on a program. */
export interface ProgramCall {
  call: AgentCall
  hooks: CallHooks
  options: ProgramOptions
  /** An empty, private folder that is removed after the call. */
  scratch: string
  tools: ProgramTools
}

/** Reads the events of one process. */
export interface ProcessListener {
  take(event: unknown): LineStatus
  /** Reads a line of standard error. */
  takeLog?(line: string): LineStatus
  /**
   * Reports any usage that is not reported yet, and returns the result, or undefined if the program gave none. Call it
   * once, after the process has ended.
   */
  end(): ProcessResult | undefined
  readonly observed: readonly Observation[]
  /** The program rejected its model's answers and exits with an error for that alone. They still go to our validator. */
  readonly hasRejectedAnswers?: boolean
}

/** The command line for a call, and the listener for its output. */
export interface ProgramInvocation {
  args: string[]
  /** Variables that are added to the user's environment. Undefined removes one. */
  env: Environment
  /** Gives the input and the listener for one process. */
  start(prompt: string): { stdin: ProcessSpec["stdin"]; listener: ProcessListener }
  /** Releases what the call's processes shared. */
  close?(): void
}

/** All that differs from one program to another. */
export interface ProgramAdapter {
  /** The program's name, as messages show it. */
  title: string
  /** Milliseconds without progress after which it counts as stuck. */
  idle: number
  prepare(programCall: ProgramCall): Promise<ProgramInvocation | Failure>
}
