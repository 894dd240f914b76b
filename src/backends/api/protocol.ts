import type { ModelRequest, Provider, ProviderFault, StreamEvent } from "./provider.ts"

/** Converts the chunks of one response to the loop's events. */
export interface Decoder<Chunk> {
  decode(chunk: Chunk): StreamEvent[]
  /** Returns the last events once the stream has closed. The very last is `end` or `fault`. */
  close(): StreamEvent[]
}

/** A way to do without a part of the request that some servers refuse. */
export interface Workaround<Body> {
  /** Matches the message of a server that refuses the part. */
  refusal: RegExp
  apply(body: Body): Body
}

/** The parts of a provider that differ from one protocol to the next. */
export interface Protocol<Body, Chunk> {
  encode(request: ModelRequest): Body
  send(body: Body, signal: AbortSignal): Promise<AsyncIterable<Chunk>>
  newDecoder(): Decoder<Chunk>
  faultOf(error: unknown): ProviderFault
  workarounds: readonly Workaround<Body>[]
}

export function badResponse(message: string): StreamEvent {
  return { type: "fault", fault: { kind: "bad-response", message } }
}

/** The fault for a stream that closed before it gave a reason for stopping. */
export function cutShort(hasBegun: boolean, protocol: string): StreamEvent {
  return hasBegun ? badResponse("the stream was cut short") : { type: "fault", fault: { kind: "no-stream", protocol } }
}

/**
 * Makes a provider from a protocol. A request that is refused for an optional part costs nothing, so it goes again
 * without that part, and so do all later ones.
 */
export function providerOf<Body, Chunk>(protocol: Protocol<Body, Chunk>): Provider {
  const needed = new Set<Workaround<Body>>()
  async function open(body: Body, signal: AbortSignal): Promise<AsyncIterable<Chunk>> {
    try {
      return await protocol.send(body, signal)
    } catch (error) {
      const fault = protocol.faultOf(error)
      const said = fault.kind === "http" && [400, 422].includes(fault.status) ? fault.message : ""
      const helps = ({ refusal, apply }: Workaround<Body>): boolean =>
        refusal.test(said) && !Bun.deepEquals(apply(body), body)
      const workaround = protocol.workarounds.find(helps)
      if (!workaround) throw error
      needed.add(workaround)
      return open(workaround.apply(body), signal)
    }
  }
  return {
    async *stream(request, signal) {
      const body = [...needed].reduce((body, { apply }) => apply(body), protocol.encode(request))
      const decoder = protocol.newDecoder()
      try {
        for await (const chunk of await open(body, signal)) yield* decoder.decode(chunk)
        yield* decoder.close()
      } catch (error) {
        yield { type: "fault", fault: protocol.faultOf(error) }
      }
    },
  }
}
