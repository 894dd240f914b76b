import { AnthropicBedrock } from "@anthropic-ai/bedrock-sdk"
import { clientOptions, messagesProvider } from "../anthropic/provider.ts"
import type { Endpoint } from "../api/endpoint.ts"
import type { Provider } from "../api/provider.ts"

/** Speaks to Claude on Bedrock. Without a Bedrock key, the SDK signs requests with AWS's usual credentials. */
export function bedrockProvider(endpoint: Endpoint, idleMs: number): Provider {
  const { cloud, credential } = endpoint
  const options = { ...clientOptions(endpoint, idleMs), awsRegion: cloud?.region, apiKey: credential?.value ?? null }
  return messagesProvider(new AnthropicBedrock(options))
}
