import type { ModelRequest, Provider, StreamEvent } from "./provider.ts"

/** How many times the longest silence a stream may carry only pings. Some models show nothing while they think. */
const IDLE_PERIODS = 5

const STALLED: StreamEvent = {
  type: "fault",
  fault: { kind: "bad-response", message: "the server sent only pings and timed out" },
}

/**
 * Streams a response, and ends it with a fault if it makes no progress. Pings keep a connection from being silent, so
 * the provider's own timeout never fires. Every event of the response counts as progress, even an empty thought.
 */
export async function* streamUnlessStalled(
  provider: Provider,
  request: ModelRequest,
  signal: AbortSignal,
  idleMs: number,
): AsyncIterable<StreamEvent> {
  const stalled = new AbortController()
  const timer = setTimeout(() => stalled.abort(), Math.min(idleMs * IDLE_PERIODS, 2 ** 31 - 1))
  try {
    for await (const event of provider.stream(request, AbortSignal.any([signal, stalled.signal]))) {
      if (stalled.signal.aborted) break
      timer.refresh()
      yield event
    }
    if (stalled.signal.aborted) yield STALLED
  } finally {
    clearTimeout(timer)
  }
}
