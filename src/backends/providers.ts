import { ANTHROPIC } from "./anthropic/definition.ts"
import type { ProviderDefinition } from "./api/provider.ts"

/** The built-in API back ends, by the name that `--backend` takes. A new provider is one folder and one row here. */
export const PROVIDERS: ReadonlyMap<string, ProviderDefinition> = new Map([["api", ANTHROPIC]])

/** Returns the provider of a back end. A server that the user has named speaks Anthropic's Messages API. */
export function providerFor(backend: string): ProviderDefinition {
  return PROVIDERS.get(backend) ?? ANTHROPIC
}
