import { constants, openSync } from "node:fs"
import { PassThrough } from "node:stream"
import { setImmediate } from "node:timers/promises"
import { isatty, ReadStream } from "node:tty"
import { UserError } from "../engine/base/errors.ts"
import { decodeMouse, MOUSE_OFF, MOUSE_ON, MOUSE_REPORT } from "./mouse.ts"

/**
 * A stream of the terminal's keys that reads only while raw mode is on. It replaces `process.stdin`, which keeps a read
 * pending even when it is paused, and so would take keys from the user's editor. It also emits a `mouse` event for each
 * click and each step of the wheel, since Ink discards the terminal's reports of them.
 */
export class Keyboard extends PassThrough {
  readonly isTTY = true
  private readonly fd = isatty(0) ? 0 : openTerminal()
  private readonly modes = new ReadStream(this.fd).on("error", (error) => this.emit("error", error))
  private reader: { cancel(): Promise<void> } | undefined
  private wantsMouse = true

  constructor() {
    super()
    // Every panel on the screen listens for the mouse.
    this.setMaxListeners(0)
  }

  /** Takes the mouse, or leaves it to the terminal so that dragging selects text. Returns whether it is now taken. */
  toggleMouse(): boolean {
    this.wantsMouse = !this.wantsMouse
    process.stdout.write(this.wantsMouse ? MOUSE_ON : MOUSE_OFF)
    return this.wantsMouse
  }

  setRawMode(isRaw: boolean): this {
    this.modes.setRawMode(isRaw)
    if (isRaw === (this.reader !== undefined)) return this
    if (this.wantsMouse) process.stdout.write(isRaw ? MOUSE_ON : MOUSE_OFF)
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
    for (let next = await reader.read(); !next.done; next = await reader.read()) await this.deliver(next.value)
  }

  private async deliver(bytes: Uint8Array): Promise<void> {
    let delivered = 0
    for (const report of Buffer.from(bytes).toString("latin1").matchAll(MOUSE_REPORT)) {
      if (report.index > delivered) {
        this.write(bytes.subarray(delivered, report.index))
        // Lets Ink handle the earlier keys first, so that none of them acts on a row that was clicked after it.
        await setImmediate()
      }
      delivered = report.index + report[0].length
      const event = decodeMouse(report)
      if (event) this.emit("mouse", event)
    }
    if (delivered < bytes.length) this.write(bytes.subarray(delivered))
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
