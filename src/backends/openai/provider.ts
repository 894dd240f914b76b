import OpenAI, { APIConnectionTimeoutError, APIError } from "openai"
import type { Endpoint } from "../api/endpoint.ts"
import { faultOfBody } from "../api/error-body.ts"
import { isWrongPath } from "../api/faults.ts"
import { providerOf } from "../api/protocol.ts"
import type { Provider, ProviderFault } from "../api/provider.ts"
import { cancelledHeaders, carriedFault, watchedFetch } from "../api/transport.ts"
import { ChatDecoder } from "./chat-decoder.ts"
import { CHAT_WORKAROUNDS, type ChatBody, encodeChat } from "./chat-request.ts"
import { ResponsesDecoder } from "./responses-decoder.ts"
import { encodeResponses, RESPONSES_WORKAROUNDS } from "./responses-request.ts"

/** Speaks Chat Completions. `adapt` adds what one vendor needs to each request. */
export function chatProvider(endpoint: Endpoint, idleMs: number, adapt = (body: ChatBody): ChatBody => body): Provider {
  const client = newClient(endpoint, idleMs)
  return providerOf({
    encode: (request) => adapt(encodeChat(request)),
    send: (body, signal) => client.chat.completions.create(body, { signal }),
    newDecoder: () => new ChatDecoder(),
    faultOf,
    workarounds: CHAT_WORKAROUNDS,
  })
}

export function responsesProvider(endpoint: Endpoint, idleMs: number): Provider {
  const client = newClient(endpoint, idleMs)
  return providerOf({
    encode: encodeResponses,
    send: (body, signal) => client.responses.create(body, { signal }),
    newDecoder: () => new ResponsesDecoder(),
    faultOf,
    workarounds: RESPONSES_WORKAROUNDS,
  })
}

/** Speaks the Responses API, or Chat Completions if the server turns out to have only that, as many do. */
export function responsesOrChatProvider(endpoint: Endpoint, idleMs: number): Provider {
  const [responses, chat] = [responsesProvider(endpoint, idleMs), chatProvider(endpoint, idleMs)]
  // The first that works is kept, since a history can be sent only in the protocol that it came in.
  let working: Provider | undefined
  return {
    async *stream(request, signal) {
      for (const provider of working ? [working] : [responses, chat]) {
        for await (const event of provider.stream(request, signal)) {
          if (event.type === "start") working ??= provider
          if (event.type === "fault" && provider === responses && working !== responses && isWrongPath(event.fault))
            break
          yield event
          if (event.type === "fault" || event.type === "end") return
        }
      }
    },
  }
}

function newClient({ baseUrl, credential, usesOpenAiVariables }: Endpoint, idleMs: number): OpenAI {
  return new OpenAI({
    baseURL: baseUrl,
    // The SDK insists on a key. Where there is none, its header is left out below.
    apiKey: credential?.value ?? "none",
    adminAPIKey: null,
    // The SDK would send the account and the headers in the OPENAI_ variables to any server.
    ...(!usesOpenAiVariables && { organization: null, project: null }),
    defaultHeaders: {
      ...(!usesOpenAiVariables && cancelledHeaders(process.env.OPENAI_CUSTOM_HEADERS)),
      ...((!usesOpenAiVariables || !credential) && { authorization: credential && `Bearer ${credential.value}` }),
    },
    maxRetries: 0,
    timeout: idleMs,
    fetch: watchedFetch(idleMs),
    logLevel: "off",
  })
}

function faultOf(error: unknown): ProviderFault {
  if (error instanceof APIConnectionTimeoutError) return { kind: "timeout" }
  // Only an error in mid-stream gets this far with a body.
  return error instanceof APIError && error.error
    ? faultOfBody(JSON.stringify({ error: error.error }))
    : carriedFault(error)
}
