import { codeOf } from "../engine/base/errors.ts"

// A failed write reaches its callback. Unheard, the stream's own event would end the run.
for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {})

export class OutputError extends Error {
  constructor(cause: Error) {
    super(`Standard output cannot be written (${cause.message}). A run is kept: "review-tui report" prints it again.`)
  }
}

/** Writes the result. Resolves once all of it has left, or its reader has. */
export function print(text: string): Promise<void> {
  return new Promise((resolve, reject) => {
    process.stdout.write(`${text}\n`, (error) =>
      error && codeOf(error) !== "EPIPE" ? reject(new OutputError(error)) : resolve(),
    )
  })
}

export function printJson(value: object): Promise<void> {
  // JSON leaves these raw, and a terminal obeys them.
  const escaped = JSON.stringify(value, null, 2).replace(
    /[\u007f-\u009f\u202a-\u202e\u2066-\u2069]/g,
    (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, "0")}`,
  )
  return print(escaped)
}

/** Progress and errors, which stay out of the result. */
export function note(line: string): void {
  process.stderr.write(`${line}\n`)
}
