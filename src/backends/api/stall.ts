import { messageOf } from "../../engine/base/errors.ts"
import { emptyOutputLimit } from "../waiting.ts"
import { badResponse } from "./protocol.ts"
import type { ModelRequest, Provider, StreamEvent } from "./provider.ts"

interface Deadline {
  /** Gives the length of the deadline from that of the longest silence. */
  limit(idleMs: number): number
  isRenewedBy(event: StreamEvent): boolean
  message: string
}

/** Some models show nothing while they think: they send only pings, or thoughts without text. */
const DEADLINES: readonly Deadline[] = [
  {
    limit: (idleMs) => Math.min(idleMs * 5, 2 ** 31 - 1),
    isRenewedBy: () => true,
    message: "the server sent only pings and timed out",
  },
  { limit: emptyOutputLimit, isRenewedBy: hasContent, message: "the server sent only empty output and timed out" },
]

function hasContent(event: StreamEvent): boolean {
  return "delta" in event ? Boolean(event.delta) : event.type !== "usage"
}

/**
 * Streams a response, and ends it with a fault if it makes no progress. Pings and empty output keep a connection from
 * being silent, so the provider's own timeout never fires.
 */
export async function* streamUnlessStalled(
  provider: Provider,
  request: ModelRequest,
  signal: AbortSignal,
  idleMs: number,
): AsyncIterable<StreamEvent> {
  const stalled = new AbortController()
  const watches = DEADLINES.map(({ limit, isRenewedBy, message }) => ({
    isRenewedBy,
    timer: setTimeout(() => stalled.abort(new Error(message)), limit(idleMs)),
  }))
  try {
    for await (const event of provider.stream(request, AbortSignal.any([signal, stalled.signal]))) {
      if (stalled.signal.aborted) break
      for (const { timer, isRenewedBy } of watches) if (isRenewedBy(event)) timer.refresh()
      yield event
    }
    if (stalled.signal.aborted) yield badResponse(messageOf(stalled.signal.reason))
  } finally {
    for (const { timer } of watches) clearTimeout(timer)
  }
}
