import type { Environment } from "../../engine/base/environment.ts"
import type { AgentCall, ModelSize, ToolResult } from "../../engine/schema/backend.ts"
import type { RawCall } from "../../engine/tools/catalogue.ts"
import type { Surcharges, Tokens } from "../price.ts"
import type { Endpoint } from "./endpoint.ts"
import type { Model, ModelFacts } from "./model.ts"

/** Speaks one vendor's protocol. It only converts messages and faults; the agent loop decides everything else. */
export interface Provider {
  /** Sends one request, without retrying. The stream never throws: its last event is `end` or `fault`. */
  stream(request: ModelRequest, signal: AbortSignal): AsyncIterable<StreamEvent>
}

/** A row of the table of providers. It imports no SDK, since it is read before the first frame. */
export interface ProviderDefinition {
  /** The vendor's name, as messages show it. */
  vendor: string
  /** The environment variables that messages tell the user to set. */
  keyVariable: string
  addressVariable: string
  /** The variables that show that the user has this vendor. The default is `keyVariable`. */
  detectedBy?: string[]
  /** How to get credentials, for a cloud where a key is not the usual way. */
  loginAdvice?: string
  /** Set if there is no default model. It says where the user finds one to name. */
  modelAdvice?: string
  /** The host that is known to search the web. If it is left out, web search is never offered. */
  webSearchHost?: string
  surcharges?: Surcharges
  /** Looks up the model that the user named, or else the vendor's model of that size. */
  findModel(named: string | null, size: ModelSize, endpoint?: Endpoint): ModelFacts
  /** Finds the endpoint that the environment names, if any. A `key` from the user's file beats the environment's. */
  findEndpoint(env: Environment, model: string | null, key: Endpoint["credential"]): Endpoint | undefined
  /** Turns the address that a user wrote into the base URL that the SDK expects. */
  baseUrlOf(address: string): string
  /** Imports the SDK and makes a client, which times out after `idleMs` of silence. */
  load(endpoint: Endpoint, idleMs: number): Promise<Provider>
}

/** The first user message is `shared` followed by `instructions`, and `history` comes after it. */
export interface ModelRequest extends Pick<AgentCall, "system" | "shared" | "instructions"> {
  model: Model
  tools: { name: string; description: string; schema: Record<string, unknown> }[]
  /** Whether to offer the vendor's own web search. */
  webSearch: boolean
  history: readonly HistoryMessage[]
}

/** The `input` is undefined if the model's arguments were not a JSON object. */
export type ModelToolCall = RawCall & { id: string }

export interface AssistantMessage {
  role: "assistant"
  text: string
  calls: ModelToolCall[]
  /** Whatever the provider must send back, such as thinking signatures. The loop passes it on unread. */
  vendorData?: unknown
}

export interface UserMessage {
  role: "user"
  /** One result for each call of the message before. */
  results: (ToolResult & { callId: string })[]
  /** The loop's own words to the model, such as a request for a repair. */
  notes: string[]
}

export type HistoryMessage = AssistantMessage | UserMessage

/** Why a response ended. After `paused` the server goes on once the history is sent again. */
export type StopReason = "tools" | "text" | "paused" | "output-limit" | "context-limit" | "refused"

export type StreamEvent =
  /** The server has accepted the request, so it is billed and its prefix is cached. */
  | { type: "start" }
  /** A piece of output. The pieces of a tool call's arguments are only counted. */
  | { type: "text" | "thinking" | "arguments"; delta: string }
  | { type: "call"; call: ModelToolCall }
  | { type: "search"; query: string }
  | { type: "search-result"; pages: { url: string; title: string }[] }
  | { type: "search-error"; code: string }
  /** The counts so far. `input` leaves out cached tokens. Output is estimated until a count is final. */
  | { type: "usage"; tokens: Partial<Tokens>; searches?: number; isFinal: boolean }
  | ResponseEnd
  | { type: "fault"; fault: ProviderFault }

export interface ResponseEnd extends Pick<AssistantMessage, "text" | "vendorData"> {
  type: "end"
  stop: StopReason
  refusalCategory?: string
}

/** What went wrong with a request. The loop words it for the user, hides keys in it, and decides whether to retry. */
export type ProviderFault =
  | HttpFault
  | { kind: "timeout" | "connection" }
  /** The server answered, but with nothing of this protocol. */
  | { kind: "no-stream"; protocol: string }
  /** A login or a certificate is not valid, the stream threw an error, or the response was unusable. */
  | { kind: "credentials" | "certificate" | "broken-stream" | "bad-response"; message: string }

export interface HttpFault {
  kind: "http"
  status: number
  message: string
  headers?: Headers
  /** The account has run out of credit or has reached a spend limit. */
  isOutOfCredit?: boolean
}
