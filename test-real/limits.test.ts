import { describe, expect, test } from "bun:test"
import { answerOf, failureOf } from "../test/backends/anthropic/agent.ts"
import { review } from "../test/backends/program/caller.ts"
import { AGENTS, KEY } from "./support/agents.ts"
import { openReal } from "./support/call.ts"
import { refusal, type Script } from "./support/server.ts"
import { ours, reads } from "./support/wire.ts"

const runsCommand: Script = ({ turn }) => [turn ? { answer: review() } : ours("run_command", { command: "make" })]

describe.each([...AGENTS])("%s", (agent) => {
  test("never answers from a compacted context", async () => {
    const plan = `${"A line of the plan.\n".repeat(6000)}MIDDLE\n${"A line of the plan.\n".repeat(6000)}`
    const script: Script = () => (app.server.requests.length > 1 ? [{ answer: review() }] : [reads(agent, "plan.md")])
    await using app = await openReal(agent, script, {}, { model: agent === "claude" ? "claude-haiku-4-5" : null })
    app.server.usage.input = agent === "claude" ? 175_000 : 260_000
    answerOf(await app.run({ shared: [plan] }))
    expect(app.server.requests.map(({ text }) => text.includes(plan))).toEqual([true, true])

    app.server.requests.length = 0
    app.server.usage.input = 5_000_000
    expect(failureOf(await app.run({ shared: [plan] })).kind).toBe("too-long")
  })

  test("waits out a throttle of eight seconds", async () => {
    let until = 0
    const throttle = { type: "rate_limit_error", message: "Temporarily limiting requests (not your usage limit)" }
    const script: Script = () => {
      until ||= Date.now() + 8000
      return Date.now() < until ? refusal(429, throttle) : [{ answer: review() }]
    }
    await using app = await openReal(agent, script, {}, { timing: {} })
    Object.assign(app.env, {
      CLAUDE_CODE_MAX_RETRIES: undefined,
      ANTHROPIC_API_KEY: undefined,
      CLAUDE_CODE_OAUTH_TOKEN: KEY,
    })
    answerOf(await app.run())
    expect(app.lines().join()).toMatch(/rate limit/)
  })

  test("gives no answer when it runs out of turns", async () => {
    await using app = await openReal(agent, () => Array(agent === "claude" ? 1 : 30).fill(reads(agent, "plan.md")))
    expect(failureOf(await app.run())).toEqual({
      kind: "incomplete",
      message: expect.stringContaining("did not finish"),
    })
  })

  test("reaches a server and our tools on this machine without the proxy", async () => {
    const proxied: string[] = []
    using proxy = Bun.serve({
      hostname: "127.0.0.1",
      port: 0,
      fetch: ({ url }) => new Response(String(proxied.push(url)), { status: 502 }),
    })
    await using app = await openReal(agent, runsCommand)
    for (const name of ["HTTP_PROXY", "http_proxy", "HTTPS_PROXY", "ALL_PROXY"]) app.env[name] = proxy.url.href
    await Bun.write(app.inHome(".claude/settings.json"), JSON.stringify({ env: { NO_PROXY: "intranet.test" } }))
    answerOf(await app.run({ runCommand: async () => ({ text: "BUILT", isError: false }) }))
    expect(app.server.requests[1]?.results).toContain("BUILT")
    expect(proxied.filter((url) => url.includes("127.0.0.1"))).toEqual([])
  })

  test("is offered run_command only if it may run commands", async () => {
    await using app = await openReal(agent, () => [{ answer: review() }])
    await app.run({ runCommand: async () => ({ text: "", isError: false }) })
    await app.run({ runCommand: async () => ({ text: "", isError: false }) })
    const isOffered = app.server.requests.map(({ body }) => /"name":"\w*run_command"/.test(JSON.stringify(body)))
    expect(isOffered).toEqual([false, true])
    expect(app.caveats).toEqual([])
  })
})

test("a command may outlast the idle limit and the programs' own limits on a tool", async () => {
  const runCommand = () => Bun.sleep(130_000).then(() => ({ text: "BUILT", isError: false }))
  await Promise.all(
    AGENTS.map(async (agent) => {
      await using app = await openReal(agent, runsCommand, {}, { timing: { idle: 30_000 } })
      app.env.MCP_TOOL_TIMEOUT = "5000"
      answerOf(await app.run({ runCommand }))
      expect(app.server.requests.map(({ results }) => results.includes("BUILT"))).toEqual([false, true])
    }),
  )
}, 200_000)
