import { readFileSync } from "node:fs"
import { z } from "zod"
import { messageOf, UserError } from "../base/errors.ts"
import { RunEvent, type Stamped, Started } from "../schema/events.ts"
import { LOG_FORMAT } from "./log.ts"

const Header = z.object({ format: z.number() })
const Stamp = z.object({ at: z.number() })

export interface LogContents {
  started: Stamped<Started>
  events: Stamped<RunEvent>[]
  /** The length without a torn last line. */
  wholeBytes: number
}

/** A torn last line is dropped. Damage anywhere else is refused, since it may hide a decision. */
export function readLog(path: string): LogContents {
  const bytes = readFileSync(path)
  const wholeBytes = bytes.lastIndexOf("\n") + 1
  const lines = bytes.toString("utf8", 0, wholeBytes).split("\n").slice(0, -1)

  function parse<Value>(index: number, read: (value: unknown) => Value): Value {
    try {
      return read(JSON.parse(lines[index] ?? ""))
    } catch (error) {
      const why = error instanceof z.ZodError ? "it is not a known event" : messageOf(error)
      throw new UserError(
        `The run log ${path} is damaged at line ${index + 1} (${why}). It was left as it is; start a new run.`,
      )
    }
  }
  function stamped<Event>(index: number, schema: z.ZodType<Event>): Stamped<Event> {
    return parse(index, (value) => ({ ...schema.parse(value), ...Stamp.parse(value) }))
  }

  const { format } = parse(0, (value) => Header.parse(value))
  if (format !== LOG_FORMAT) {
    throw new UserError(
      `The run log ${path} has format ${format}, and this version reads ${LOG_FORMAT}. Upgrade review-tui.`,
    )
  }
  const started = stamped(1, Started)
  return { started, events: lines.slice(2).map((_, index) => stamped(index + 2, RunEvent)), wholeBytes }
}
