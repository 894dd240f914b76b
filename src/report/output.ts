import { codeOf } from "../engine/base/errors.ts"

// `print` gets a failed write through its callback. Without a listener, the stream's error event would crash the run.
for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {})

export class OutputError extends Error {
  constructor(cause: Error) {
    super(`Standard output cannot be written (${cause.message}). A run is kept: "review-tui report" prints it again.`)
  }
}

/** Prints to standard output. It resolves once the text is written, or the reader has closed the pipe. */
export function print(text: string): Promise<void> {
  return new Promise((resolve, reject) => {
    process.stdout.write(`${text}\n`, (error) =>
      error && codeOf(error) !== "EPIPE" ? reject(new OutputError(error)) : resolve(),
    )
  })
}

export function printJson(value: object): Promise<void> {
  // Escape the control and text-direction characters that `JSON.stringify` leaves raw, since a terminal obeys them.
  const escaped = JSON.stringify(value, null, 2).replace(
    /[\u007f-\u009f\u202a-\u202e\u2066-\u2069]/g,
    (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, "0")}`,
  )
  return print(escaped)
}

/** Prints progress or an error to standard error, which keeps it out of the result. */
export function note(line: string): void {
  process.stderr.write(`${line}\n`)
}
