import { ANTHROPIC } from "./anthropic/definition.ts"
import type { ProviderDefinition } from "./api/provider.ts"
import { BEDROCK, VERTEX } from "./clouds/definitions.ts"
import { GEMINI } from "./gemini/definition.ts"
import { OLLAMA } from "./ollama/definition.ts"
import { CHAT, OPENAI, OPENROUTER, RESPONSES } from "./openai/definitions.ts"

/** The built-in API back ends, by the name that `--backend` takes. A new provider is one folder and one row here. */
export const PROVIDERS: ReadonlyMap<string, ProviderDefinition> = new Map([
  ["api", ANTHROPIC],
  ["openai", OPENAI],
  ["gemini", GEMINI],
  ["openrouter", OPENROUTER],
  ["ollama", OLLAMA],
  ["bedrock", BEDROCK],
  ["vertex", VERTEX],
])

/** The providers for a server that the user has named, by the `protocol` of its table. */
export const PROTOCOLS = { messages: ANTHROPIC, chat: CHAT, responses: RESPONSES }
export type ProtocolName = keyof typeof PROTOCOLS
export const PROTOCOL_NAMES = Object.keys(PROTOCOLS) as ProtocolName[]
