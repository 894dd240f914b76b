import type { Json } from "./model-script.ts"

const LOOK_BACK = 20
const SHORTEST_CACHED = 512
const BANNED_KEYWORDS = "minimum maximum exclusiveMinimum exclusiveMaximum minLength maxLength oneOf not nullable"

const blocksOf = (content: Json): Json[] =>
  typeof content === "string" ? [{ type: "text", text: content }] : (content ?? [])
const bare = ({ cache_control: _, ...block }: Json) => JSON.stringify(block)

/** The prompt in the order in which it is cached. */
export function promptOf(body: Json, messages: Json[] = body.messages): Json[] {
  return [...(body.tools ?? []), ...blocksOf(body.system), ...messages.flatMap((m) => blocksOf(m.content))]
}

export function sign(body: Json, earlier: Json[], thinking: string): string {
  return Bun.hash(promptOf(body, earlier).map(bare).join() + thinking).toString(36)
}

export const seal = (url: string) => Bun.hash(url).toString(36)

const isServerBlock = (block: Json) => block.type === "server_tool_use" || block.type === "web_search_tool_result"

function isSearchAltered(block: Json): boolean {
  if (block.type === "server_tool_use") return !block.input?.query
  const results = block.type === "web_search_tool_result" && Array.isArray(block.content) ? block.content : []
  return results.some((result: Json) => result.encrypted_content !== seal(result.url))
}

function interruptsSearch(message: Json, at: number, messages: Json[]): boolean {
  const before = messages.slice(0, at).flatMap((earlier) => blocksOf(earlier.content))
  const isPending = ({ type, id }: Json) => type === "server_tool_use" && !before.some((b) => b.tool_use_id === id)
  return message.role === "user" && before.some(isPending) && blocksOf(message.content).some((b) => b.type === "text")
}

function isLoose(schema: Json): boolean {
  if (BANNED_KEYWORDS.split(" ").some((keyword) => keyword in schema) || schema.minItems > 1) return true
  if (schema.type === "object" && schema.additionalProperties !== false) return true
  return [...Object.values(schema.properties ?? {}), ...(schema.anyOf ?? []), schema.items ?? []].flat().some(isLoose)
}

function isUnpaired(message: Json, at: number, messages: Json[]): boolean {
  const calls = blocksOf(messages[at - 1]?.content).filter((block) => block.type === "tool_use")
  const blocks = blocksOf(message.content)
  const results = blocks.filter((block) => block.type === "tool_result")
  const leading = blocks.slice(0, calls.length).map((block) => block.tool_use_id)
  return results.length !== calls.length || calls.some((call) => !leading.includes(call.id))
}

const RULES: Record<string, (body: Json) => boolean> = {
  "only streaming is served": (body) => !body.stream,
  "sampling parameters are not supported": (body) => ["temperature", "top_p", "top_k"].some((key) => key in body),
  "a forced tool choice is not supported": (body) => ["any", "tool"].includes(body.tool_choice?.type),
  "prefill is not supported": ({ messages }) =>
    messages.at(-1).role !== "user" && !blocksOf(messages.at(-1).content).some(isServerBlock),
  "a search or its result was altered": (body) => promptOf(body).some(isSearchAltered),
  "only tool results may follow a pending search": (body) => body.messages.some(interruptsSearch),
  "a search needs the web search tool": (body) =>
    promptOf(body).some(isServerBlock) && !body.tools?.some((tool: Json) => tool.type?.startsWith("web_search_")),
  "more than four cache breakpoints": (body) => [body, ...promptOf(body)].filter((b) => b.cache_control).length > 4,
  "tool calls and results must pair up": (body) => body.messages.some(isUnpaired),
  "a message is empty": (body) => body.messages.some((message: Json) => message.content.length === 0),
  "a text block is empty": (body) => promptOf(body).some((block) => block.type === "text" && !block.text.trim()),
  "a text holds half a surrogate pair": (body) =>
    promptOf(body).some((block) => !String(block.text ?? block.content).isWellFormed()),
  "a tool input is not an object": (body) =>
    promptOf(body).some((block) => block.type === "tool_use" && block.input?.constructor !== Object),
  "a strict schema is not supported": (body) =>
    (body.tools ?? []).some((t: Json) => t.strict && isLoose(t.input_schema)),
  "this model does not think that way": (body) =>
    body.model.includes("haiku-4-5")
      ? body.thinking?.type === "adaptive" || body.output_config?.effort
      : body.model.includes("-5-6") && body.thinking && body.thinking.type !== "adaptive",
  "a thinking block or its history was altered": (body) =>
    body.messages.some((message: Json, at: number) =>
      blocksOf(message.content).some(
        (block) =>
          block.type === "thinking" && block.signature !== sign(body, body.messages.slice(0, at), block.thinking),
      ),
    ),
}

export function whyRefused(body: Json): string | undefined {
  return Object.keys(RULES).find((why) => RULES[why]?.(body))
}

/** What a request is billed, at four characters a token, and the cache entries that it leaves. */
export function meter(body: Json, cache: Set<bigint>) {
  let key = Bun.hash.wyhash(JSON.stringify([body.model, body.thinking, body.output_config]))
  let tokens = 0
  const prefixes = promptOf(body).map((block, at, all) => {
    const text = bare(block)
    key = Bun.hash.wyhash(text, key)
    tokens += Math.ceil(text.length / 4)
    const marked = block.cache_control || (body.cache_control && at === all.length - 1)
    return { at, key, tokens, stored: marked && tokens >= SHORTEST_CACHED }
  })
  const stored = prefixes.filter((prefix) => prefix.stored)
  const inReach = (at: number) => stored.some((mark) => mark.at >= at && mark.at - at <= LOOK_BACK)
  const read = prefixes.findLast((prefix) => cache.has(prefix.key) && inReach(prefix.at))?.tokens ?? 0
  const cached = stored.at(-1)?.tokens ?? 0
  return {
    entries: stored.map((prefix) => prefix.key),
    usage: { input_tokens: tokens - cached, cache_read_input_tokens: read, cache_creation_input_tokens: cached - read },
  }
}
