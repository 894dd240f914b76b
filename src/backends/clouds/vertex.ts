import { AnthropicVertex } from "@anthropic-ai/vertex-sdk"
import { type AuthClient, GoogleAuth, OAuth2Client } from "google-auth-library"
import { messageOf } from "../../engine/base/errors.ts"
import { clientOptions, messagesProvider } from "../anthropic/provider.ts"
import type { Endpoint } from "../api/endpoint.ts"
import type { Provider } from "../api/provider.ts"

const SCOPE = "https://www.googleapis.com/auth/cloud-platform"

/** Speaks to Vertex AI, in Gemini's protocol for a Gemini model and in the Messages API for any other. */
export function vertexProvider(endpoint: Endpoint, idleMs: number): Provider {
  let connecting: ReturnType<typeof connect> | undefined
  return {
    async *stream(request, signal) {
      try {
        connecting ??= connect(endpoint, idleMs)
        const providerFor = await connecting
        yield* (await providerFor(request.model.id)).stream(request, signal)
      } catch (error) {
        connecting = undefined
        yield { type: "fault", fault: { kind: "credentials", message: messageOf(error) } }
      }
    },
  }
}

/** Logs in, and returns a function that gives the provider for a model. */
async function connect(endpoint: Endpoint, idleMs: number): Promise<(model: string) => Promise<Provider>> {
  const { baseUrl, cloud, credential } = endpoint
  const auth = new GoogleAuth({ scopes: SCOPE, projectId: cloud?.project })
  const authClient = credential ? clientWithToken(credential.value) : await auth.getClient()
  const [projectId] = await Promise.all([auth.getProjectId(), authClient.getRequestHeaders()])
  const claude = messagesProvider(
    new AnthropicVertex({ ...clientOptions(endpoint, idleMs), region: cloud?.region, projectId, authClient }),
  )
  const loadGemini = async (): Promise<Provider> => {
    const { geminiProvider } = await import("../gemini/provider.ts")
    const place = { project: projectId, location: cloud?.region, apiVersion: "v1" }
    const options = { vertexai: true, ...place, googleAuthOptions: { authClient } }
    return geminiProvider(options, baseUrl.replace(/\/v1$/, ""), idleMs)
  }
  let gemini: Promise<Provider> | undefined
  return async (model) => {
    if (!model.startsWith("gemini")) return claude
    gemini ??= loadGemini()
    return gemini
  }
}

function clientWithToken(token: string): AuthClient {
  return new OAuth2Client({ credentials: { access_token: token } })
}
