import type Anthropic from "@anthropic-ai/sdk"
import type { JSONRPCMessage } from "@modelcontextprotocol/server"
import { z } from "zod"

// A later version may add or change fields. Only `is_error`, on which success rests, has no fallback.
const text = z.string().nullish().catch(null)
const amount = z.number().catch(0)
const isObject = (value: unknown): boolean => typeof value === "object" && value !== null

const ClaudeBlock = z.object({
  type: z.string(),
  id: text,
  name: text,
  input: z.unknown().optional(),
  tool_use_id: text,
  is_error: z.boolean().catch(false),
})
export type ClaudeBlock = z.infer<typeof ClaudeBlock>
const message = z.object({ content: z.array(ClaudeBlock).catch([]) }).catch({ content: [] })

const ModelUsage = z.object({
  inputTokens: amount,
  outputTokens: amount,
  cacheReadInputTokens: amount,
  cacheCreationInputTokens: amount,
  costBasis: text,
})

const ClaudeResult = z.object({
  type: z.literal("result"),
  is_error: z.boolean(),
  subtype: text,
  terminal_reason: text,
  stop_reason: text,
  api_error: text,
  api_error_status: z.number().nullish().catch(null),
  result: text,
  errors: z.array(z.string()).catch([]),
  structured_output: z.unknown().optional(),
  total_cost_usd: z.number().nullable().catch(null),
  modelUsage: z.record(z.string(), ModelUsage).catch({}),
})
export type ClaudeResult = z.infer<typeof ClaudeResult>

const RateLimit = z.object({
  status: text,
  resetsAt: z.number().nullish().catch(null),
  isUsingOverage: z.boolean().catch(false),
})
export type RateLimit = z.infer<typeof RateLimit>

const SystemEvent = z.object({
  type: z.literal("system"),
  subtype: text,
  status: text,
  /** The tools that the model has, in the `init` event. */
  tools: z.array(z.string()).catch([]),
  // The other fields belong to `api_retry`.
  error: text,
  error_status: amount,
  attempt: amount,
  retry_delay_ms: amount,
})
export type SystemEvent = z.infer<typeof SystemEvent>

const ControlRequest = z.object({
  type: z.literal("control_request"),
  request_id: z.string(),
  request: z.object({ subtype: text, message: z.custom<JSONRPCMessage>(isObject).optional().catch(undefined) }),
})
export type ControlRequest = z.infer<typeof ControlRequest>

/** The lines of `--output-format stream-json` that we read. */
export const ClaudeEvent = z.discriminatedUnion("type", [
  SystemEvent,
  ControlRequest,
  z.object({
    type: z.literal("stream_event"),
    event: z.custom<Anthropic.RawMessageStreamEvent>(isObject),
  }),
  z.object({ type: z.literal("assistant"), message, error: text }),
  z.object({ type: z.literal("user"), message, tool_use_result: z.unknown().optional() }),
  z.object({ type: z.literal("rate_limit_event"), rate_limit_info: RateLimit }),
  ClaudeResult,
])

/** The result of a web search: lists of links, mixed with the model's remarks on them. */
export const SearchResults = z.object({
  results: z.array(z.object({ content: z.array(z.object({ url: z.string(), title: text })) }).catch({ content: [] })),
})
