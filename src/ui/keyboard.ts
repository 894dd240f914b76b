import { constants, openSync } from "node:fs"
import { PassThrough } from "node:stream"
import { isatty, ReadStream } from "node:tty"
import { UserError } from "../engine/base/errors.ts"

/**
 * The terminal's keys, read only while raw mode is on. `process.stdin` keeps a read pending even when it is paused,
 * which would take keys from the user's editor.
 */
export class Keyboard extends PassThrough {
  readonly isTTY = true
  private readonly fd = isatty(0) ? 0 : openTerminal()
  private readonly modes = new ReadStream(this.fd).on("error", (error) => this.emit("error", error))
  private reader: { cancel(): Promise<void> } | undefined

  setRawMode(isRaw: boolean): this {
    this.modes.setRawMode(isRaw)
    if (isRaw === (this.reader !== undefined)) return this
    if (isRaw) this.pump().catch((error) => this.emit("error", error))
    else {
      void this.reader?.cancel()
      this.reader = undefined
    }
    return this
  }

  private async pump(): Promise<void> {
    const reader = Bun.file(this.fd).stream().getReader()
    this.reader = reader
    for (let next = await reader.read(); !next.done; next = await reader.read()) this.write(next.value)
  }
}

/** The plan may have come through standard input. Bun reads a terminal that it opens only if that does not block. */
function openTerminal(): number {
  // macOS cannot poll /dev/tty, but it can the device behind standard output.
  if (process.platform === "darwin") return 1
  try {
    return openSync("/dev/tty", constants.O_RDONLY | constants.O_NONBLOCK)
  } catch {
    throw new UserError("There is no terminal to read keys from. Add --format text to run without one.")
  }
}
