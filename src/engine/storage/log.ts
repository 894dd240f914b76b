import { appendFileSync, closeSync, fdatasyncSync, ftruncateSync, openSync, readFileSync } from "node:fs"
import type { RunEvent, Stamped, Started } from "../schema/events.ts"
import { writePrivateFile, writingState } from "./store.ts"
import { numberField, refusingDamage, requireVersion, type StoredFormat } from "./versioned.ts"

export const LOG_FORMAT: StoredFormat = {
  name: "run log",
  version: 1,
  remedy: "It was left as it is; start a new run.",
}

export interface LogWriter {
  append(event: Stamped<RunEvent>): void
  close(): void
}

function lineOf(value: object): string {
  return `${JSON.stringify(value)}\n`
}

/** Creates a run log. The write is atomic, so no log exists without its first event. */
export function createLog(path: string, started: Stamped<Started>): LogWriter {
  const head = Buffer.from(lineOf({ format: LOG_FORMAT.version }) + lineOf(started))
  writePrivateFile(path, head)
  return continueLog(path, head.length)
}

/** Opens a run log for appending, and cuts off a torn last line after `wholeBytes`. */
export function continueLog(path: string, wholeBytes: number): LogWriter {
  const file = writingState(path, () => openSync(path, "a"))
  writingState(path, () => ftruncateSync(file, wholeBytes))
  let failure: unknown
  return {
    append(event) {
      // Nothing may follow a failed write, or its torn line would become damage in the middle of the log.
      if (failure) throw failure
      try {
        writingState(path, () => {
          appendFileSync(file, lineOf(event))
          // This event holds a file's old text, which must reach the disk before that file is replaced.
          if (event.type === "writing") fdatasyncSync(file)
        })
      } catch (error) {
        failure = error
        throw error
      }
    },
    close: () => closeSync(file),
  }
}

export interface LogContents {
  started: Stamped<Started>
  events: Stamped<RunEvent>[]
  /** The log's length in bytes, without a torn last line. */
  wholeBytes: number
  isTorn: boolean
}

/** Reads a run log. A torn last line is dropped. Damage anywhere else is refused, since it may hide a decision. */
export function readLog(path: string): LogContents {
  return parseLog(path, readFileSync(path))
}

/** Reads only the first event of a run log, which names the run's target even if a later line is damaged. */
export function readStart(path: string): Stamped<Started> {
  const bytes = readFileSync(path)
  return parseLog(path, bytes.subarray(0, bytes.indexOf("\n", bytes.indexOf("\n") + 1) + 1)).started
}

function parseLog(path: string, bytes: Buffer): LogContents {
  // The schemas are loaded only here, so that a new run's first frame does not wait for them to be built.
  const schemas: typeof import("../schema/events.ts") = require("../schema/events.ts")
  const wholeBytes = bytes.lastIndexOf("\n") + 1
  const lines = bytes.toString("utf8", 0, wholeBytes).split("\n").slice(0, -1)

  function parseLine<Value>(index: number, parse: (value: unknown) => Value): Value {
    return refusingDamage(LOG_FORMAT, path, () => parse(JSON.parse(lines[index] ?? "")), index + 1)
  }
  function eventAt<Event>(index: number, schema: { parse(value: unknown): Event }): Stamped<Event> {
    return parseLine(index, (value) => ({ ...schema.parse(value), at: numberField(value, "at") }))
  }

  parseLine(0, (header) => requireVersion(LOG_FORMAT, path, header))
  const started = eventAt(1, schemas.Started)
  const events = lines.slice(2).map((_, index) => eventAt(index + 2, schemas.RunEvent))
  return { started, events, wholeBytes, isTorn: wholeBytes < bytes.length }
}
