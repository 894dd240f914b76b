import { expect, test } from "bun:test"
import { chmodSync } from "node:fs"
import { join } from "node:path"
import { makeRepo } from "../../support/repo.ts"

const CALLERS = `
  const { default: Anthropic } = await import(${JSON.stringify(import.meta.resolve("@anthropic-ai/sdk"))})
  const { ANTHROPIC } = await import(${JSON.stringify(import.meta.resolve("../../../src/backends/anthropic/definition.ts"))})
  const baseUrl = process.env.SERVER
  const body = { model: "local", max_tokens: 1, messages: [] }
  await new Anthropic({ baseURL: baseUrl, maxRetries: 0 }).messages.create(body).catch(() => {})
  const provider = await ANTHROPIC.load({ baseUrl, credential: null }, 30_000)
  const request = { model: { id: "local" }, system: "", shared: [], instructions: "Go.", tools: [], history: [] }
  await Array.fromAsync(provider.stream(request, new AbortController().signal))`

// The provider overrides a protected method of the SDK for this. The SDK's own client shows that the login is usable.
test("a server that needs no key is sent nothing of a login on disk", async () => {
  const profile = { authentication: { type: "user_oauth" }, workspace_id: "dummy-workspace" }
  const token = { type: "oauth_token", access_token: "dummy-login", expires_at: 4e9 }
  const files = { "configs/default.json": JSON.stringify(profile), "credentials/default.json": JSON.stringify(token) }
  await using login = await makeRepo(files, { git: false })
  chmodSync(join(login.root, "credentials/default.json"), 0o600)
  const sent: string[] = []
  await using server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    fetch({ headers }) {
      sent.push(JSON.stringify(headers))
      return new Response("{}", { status: 400 })
    },
  })

  const env = { HOME: login.home, ANTHROPIC_CONFIG_DIR: login.root, SERVER: server.url.origin }
  expect(await Bun.spawn([process.execPath, "-e", CALLERS], { env, cwd: login.root }).exited).toBe(0)

  const [bySdk, byProvider] = sent
  expect(bySdk).toContain("dummy-login")
  expect(bySdk).toContain("dummy-workspace")
  expect(byProvider).not.toMatch(/dummy|oauth/)
})
