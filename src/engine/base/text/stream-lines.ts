/**
 * Yields the lines of a stream of UTF-8 as they arrive, each with its line feed. The last has none if the stream ended
 * in the middle of it. `signal` ends the stream early.
 */
export async function* linesOf(stream: ReadableStream<Uint8Array>, signal?: AbortSignal): AsyncGenerator<string> {
  const reader = stream.getReader()
  const decoder = new TextDecoder()
  // A stream that has failed rejects the cancellation too, but `read` has already reported that failure.
  const cancel = (): void => void reader.cancel().catch(() => undefined)
  signal?.addEventListener("abort", cancel)
  try {
    let rest = ""
    for (let part = await reader.read(); !part.done; part = await reader.read()) {
      const lines = decoder.decode(part.value, { stream: true }).split("\n")
      lines[0] = rest + lines[0]
      rest = lines.pop() ?? ""
      for (const line of lines) yield `${line}\n`
    }
    if (rest) yield rest
  } finally {
    signal?.removeEventListener("abort", cancel)
    cancel()
  }
}
