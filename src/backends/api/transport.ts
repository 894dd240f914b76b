import { codeOf, messageOf } from "../../engine/base/errors.ts"
import { faultOfBody } from "./error-body.ts"
import { type Fetch, serverFetch } from "./network.ts"
import type { ProviderFault } from "./provider.ts"

const UNTRUSTED = /CERT|SELF_SIGNED|UNABLE_TO_(VERIFY|GET_ISSUER)/

/** Carries a fault through an SDK, which wraps or passes on whatever its `fetch` throws. */
class FaultError extends Error {
  constructor(readonly fault: ProviderFault) {
    super("The request failed")
  }
}

function causesOf(error: unknown): unknown[] {
  return error instanceof Error && error.cause ? [error, ...causesOf(error.cause)] : [error]
}

/** Returns the fault that an error carries. Any other error means that the stream broke. */
export function carriedFault(error: unknown): ProviderFault {
  const carrier = causesOf(error).find((cause) => cause instanceof FaultError)
  return carrier?.fault ?? { kind: "broken-stream", message: messageOf(error) }
}

/** Tells a certificate that is not trusted from a server that cannot be reached. */
export function connectionFault(error: unknown): ProviderFault {
  const untrusted = causesOf(error).find((cause) => UNTRUSTED.test(String(codeOf(cause))))
  return untrusted ? { kind: "certificate", message: messageOf(untrusted) } : { kind: "connection" }
}

/**
 * Makes a `fetch` that throws a `FaultError` for an error status, a failed connection or `idleMs` of silence. The SDKs
 * of OpenAI and Google set no limit on silence within a stream, and drop parts of an error's body or headers.
 */
export function watchedFetch(idleMs: number): Fetch {
  return async (input, init) => {
    const silence = new AbortController()
    const inTime = async <Result>(work: Promise<Result>, faultOf: typeof carriedFault): Promise<Result> => {
      const timer = setTimeout(() => silence.abort(), idleMs)
      try {
        return await work
      } catch (error) {
        throw new FaultError(silence.signal.aborted ? { kind: "timeout" } : faultOf(error))
      } finally {
        clearTimeout(timer)
      }
    }
    const signal = AbortSignal.any([silence.signal, ...(init?.signal ? [init.signal] : [])])
    const response = await inTime(serverFetch(input, { ...init, signal }), connectionFault)
    const { status, headers } = response
    if (!response.ok) throw new FaultError(faultOfBody(await inTime(response.text(), carriedFault), status, headers))
    const reader = response.body?.getReader()
    if (!reader) return response
    const body = new ReadableStream({
      async pull(controller) {
        const { done, value } = await inTime(reader.read(), carriedFault)
        if (done) controller.close()
        else controller.enqueue(value)
      },
      cancel: (reason) => reader.cancel(reason).catch(() => {}),
    })
    return new Response(body, { status, headers })
  }
}

/** Sets each header of a list of `Name: value` lines to null, which tells an SDK to leave it out. */
export function cancelledHeaders(lines = ""): Record<string, null> {
  return Object.fromEntries((lines.match(/^[^:\n]+(?=:)/gm) ?? []).map((name) => [name.trim().toLowerCase(), null]))
}
