import { appendFileSync, closeSync, fdatasyncSync, ftruncateSync, openSync } from "node:fs"
import { writeAtomically } from "../repo/atomic.ts"
import type { RunEvent, Stamped, Started } from "../schema/events.ts"

export const LOG_FORMAT = 1

export interface LogWriter {
  append(event: Stamped<RunEvent>): void
  close(): void
}

function lineOf(value: object): string {
  return `${JSON.stringify(value)}\n`
}

/** A log appears with its first event or not at all. */
export function createLog(path: string, started: Stamped<Started>): LogWriter {
  const head = Buffer.from(lineOf({ format: LOG_FORMAT }) + lineOf(started))
  writeAtomically(path, head, 0o600)
  return continueLog(path, head.length)
}

export function continueLog(path: string, wholeBytes: number): LogWriter {
  const file = openSync(path, "a")
  ftruncateSync(file, wholeBytes)
  return {
    append(event) {
      appendFileSync(file, lineOf(event))
      // The old text must be safe in the log before the file that holds it is replaced.
      if (event.type === "writing") fdatasyncSync(file)
    },
    close: () => closeSync(file),
  }
}
