import { apiBackend } from "../../../src/backends/api/backend.ts"
import { serverOptions } from "../../../src/config/connect.ts"
import type { Usage } from "../../../src/engine/schema/answer.ts"
import { makeRepo } from "../../support/repo.ts"
import { startVendor, type VendorScript } from "../../support/vendor-server.ts"

const KEY = "dummy-vendor-key"

/** Each built-in back end on its usual variables. All have a static key, so no SDK looks for credentials elsewhere. */
export const environmentFor = (url: string) => ({
  ...{ OPENAI_API_KEY: KEY, OPENAI_BASE_URL: `${url}/v1` },
  ...{ GEMINI_API_KEY: KEY, GOOGLE_GEMINI_BASE_URL: url },
  ...{ OPENROUTER_API_KEY: KEY, OPENROUTER_BASE_URL: `${url}/api/v1` },
  ...{ AWS_BEARER_TOKEN_BEDROCK: KEY, ANTHROPIC_BEDROCK_BASE_URL: url },
  ...{
    CLOUDSDK_AUTH_ACCESS_TOKEN: KEY,
    ANTHROPIC_VERTEX_BASE_URL: `${url}/v1`,
    ANTHROPIC_VERTEX_PROJECT_ID: "project",
  },
  OLLAMA_HOST: url.replace("http://", ""),
})

/** A built-in back end, or a table of the protocol `chat` or `responses`, against a scripted server. */
export async function openVendor(
  backend: string,
  script: VendorScript,
  { model = null, effort = null, idle = 30_000 }: Options = {},
) {
  const server = startVendor(script)
  const repo = await makeRepo({ "a.txt": "the text of a\n" }, { git: false })
  const tables = {
    chat: { protocol: "chat", base_url: server.url },
    responses: { protocol: "responses", base_url: server.url },
  } as const
  const user = { name: "config.toml", exists: true, values: { backends: tables } }
  const isOwn = backend in tables || backend === "ollama"
  const route = { backend, model: model ?? (isOwn ? "house" : null), effort }
  const options = serverOptions(route, { root: repo.root, env: environmentFor(server.url), user })
  const { run } = apiBackend({ ...options, timing: { backOff: 1, idle } })
  const usage: Usage[] = []
  const call = { key: "gate", role: "gate", root: repo.root, hidden: [], instructions: "Role: gate" }
  return {
    requests: server.requests,
    usage,
    run: (text = "The plan.") =>
      run(
        { ...call, produces: "findings", system: "Be exact.", shared: [text] },
        {
          signal: new AbortController().signal,
          onActivity() {},
          onUsage: (billed) => usage.push(billed),
          budget: () => 10,
        },
      ),
    async [Symbol.asyncDispose]() {
      await server[Symbol.asyncDispose]()
      await repo[Symbol.asyncDispose]()
    },
  }
}

interface Options {
  model?: string | null
  effort?: "xhigh" | null
  idle?: number
}
