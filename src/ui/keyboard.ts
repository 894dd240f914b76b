import { constants, openSync } from "node:fs"
import { PassThrough } from "node:stream"
import { isatty, ReadStream } from "node:tty"
import { UserError } from "../engine/base/errors.ts"

/**
 * A stream of the terminal's keys that reads only while raw mode is on. It replaces `process.stdin`, which keeps a read
 * pending even when it is paused, and so would take keys from the user's editor.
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

/**
 * Opens the terminal for reading keys when standard input is taken, as by a piped plan. Bun can read it only in non-
 * blocking mode.
 */
function openTerminal(): number {
  // macOS cannot poll /dev/tty, so keys are read from the terminal behind standard output.
  if (process.platform === "darwin") return 1
  try {
    return openSync("/dev/tty", constants.O_RDONLY | constants.O_NONBLOCK)
  } catch {
    throw new UserError("There is no terminal to read keys from. Add --format text to run without one.")
  }
}
