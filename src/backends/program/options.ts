import type { BackendInfo } from "../../engine/agents/backend.ts"
import type { Price } from "../../engine/agents/cost.ts"

export type Environment = Record<string, string | undefined>

/** Milliseconds. */
export interface Timing {
  /** The longest that a program may show no progress. */
  idle: number
  /** How long it may take to exit, once it has answered or been told to stop. */
  grace: number
  /** The wait before the first retry; it triples each time. */
  backOff: number
}

export interface ProgramOptions {
  /** An absolute path, from `findProgram`. */
  program: string
  env: Environment
  model?: string | null
  effort?: string | null
  /** The user's own price for the model. */
  price?: Price | null
  /** From the program's status. Left out, it is inferred from the environment. */
  billing?: BackendInfo["billing"]
  timing?: Partial<Timing>
}

export interface ProgramStatus {
  /** Null if the program does not run. */
  version: string | null
  loggedIn: boolean
  /** Who or what is logged in. Never holds a credential. */
  account: string | null
  billing: BackendInfo["billing"]
}
