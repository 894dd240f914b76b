import type { Environment } from "../../engine/base/environment.ts"
import type { BackendInfo } from "../../engine/schema/backend.ts"
import type { Price } from "../price.ts"

/** A program's time limits, in milliseconds. */
export interface ProgramTiming {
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
  /** The billing that the program's status reports. Until that is known, it is inferred from the environment. */
  billing?(): BackendInfo["billing"] | undefined
  timing?: Partial<ProgramTiming>
}

export interface ProgramStatus {
  /** Null if the program did not say, as an old version or a wrapper may not. */
  loggedIn: boolean | null
  /** Who or what is logged in. Never holds a credential. */
  account: string | null
  billing: BackendInfo["billing"]
}
