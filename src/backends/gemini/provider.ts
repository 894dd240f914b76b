import { ApiError, GoogleGenAI, type GoogleGenAIOptions } from "@google/genai"
import { faultOfBody } from "../api/error-body.ts"
import { providerOf } from "../api/protocol.ts"
import type { Provider, ProviderFault } from "../api/provider.ts"
import { carriedFault, watchedFetch } from "../api/transport.ts"
import { GeminiDecoder } from "./decoder.ts"
import { encodeGemini, GEMINI_WORKAROUNDS } from "./request.ts"

/** Speaks Gemini's own protocol, to the Gemini API or to Vertex AI. */
export function geminiProvider(options: GoogleGenAIOptions, baseUrl: string, idleMs: number): Provider {
  const client = quietly(() => new GoogleGenAI({ ...options, httpOptions: { baseUrl, fetch: watchedFetch(idleMs) } }))
  return providerOf({
    encode: encodeGemini,
    send: (body, abortSignal) =>
      client.models.generateContentStream({ ...body, config: { ...body.config, abortSignal } }),
    newDecoder: () => new GeminiDecoder(),
    faultOf,
    workarounds: GEMINI_WORKAROUNDS,
  })
}

/** Hides the SDK's remarks on which variable it prefers. They would land in the middle of the screen or the report. */
function quietly<Result>(work: () => Result): Result {
  const { debug, warn } = console
  Object.assign(console, { debug() {}, warn() {} })
  try {
    return work()
  } finally {
    Object.assign(console, { debug, warn })
  }
}

function faultOf(error: unknown): ProviderFault {
  // Only an error in mid-stream gets this far, and its message ends in the server's body.
  return error instanceof ApiError
    ? faultOfBody(error.message.replace(/^[^{]*/, ""), error.status)
    : carriedFault(error)
}
