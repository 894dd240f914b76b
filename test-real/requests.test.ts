import { expect, test } from "bun:test"
import { review } from "../test/backends/program/caller.ts"
import { OVERWRITE, PLAN, story } from "../test/cli/story.ts"
import { MENDED, REVIEW } from "../test/integrations/agent.ts"
import { answer } from "../test/support/model-server.ts"
import { openTerminal } from "../test/support/terminal.ts"
import { type Agent, KEY, programOf, useRealAgents } from "./support/agents.ts"
import { type Script, startServer } from "./support/server.ts"

const REQUEST = "mcp__review-tui__request"

/** A real agent on one scripted server, set up by `review-tui setup` with reviewers on another. */
async function connected(agent: Agent, script: Script, ...flags: string[]) {
  const told = await story({ adversarial: [answer(OVERWRITE)] })
  const { repo, model } = told
  const server = startServer(script)
  const env = useRealAgents(repo, server.url, `[projects."${repo.root}"]\ntrust_level = "trusted"\n`)
  const trusted = { [repo.root]: { hasTrustDialogAccepted: true } }
  const state = {
    hasCompletedOnboarding: true,
    projects: trusted,
    customApiKeyResponses: { approved: [KEY.slice(-20)] },
  }
  repo.write({
    "../.claude.json": JSON.stringify(state),
    "../config/review-tui/config.toml": `[backends.api]\nbase_url = "${model.url}"\napi_key = "${KEY}"\n`,
  })
  expect((await told.run(["setup", agent, "--yes", ...flags], { env })).code).toBe(0)
  return {
    ...told,
    server,
    place: { cwd: repo.root, env: { ...repo.env, ...env } },
    async [Symbol.asyncDispose]() {
      await server[Symbol.asyncDispose]()
      await told[Symbol.asyncDispose]()
    },
  }
}

/** Submits the plan, mends it on the word of the review, and submits it again in the same conversation. */
function cycle(call: (input: object) => ReturnType<Script>, mend: () => void): Script {
  return ({ turn, results }) => {
    if (turn === 0) return call(REVIEW)
    if (turn > 1) return ["Done."]
    mend()
    return call({ ...REVIEW, conversation_id: /"conversation_id":"(\w+)"/.exec(results)?.[1] })
  }
}

const SCOPES = [{ flags: [] }, { flags: ["--repo", "."] }]

test.each(SCOPES)(
  "Claude Code calls the MCP tool, reads the findings, and passes with a revision (%j)",
  async ({ flags }) => {
    const script = cycle(
      (input) => [{ tool: REQUEST, input }],
      () => app.repo.write({ "plan.md": MENDED }),
    )
    await using app = await connected("claude", script, ...flags)
    const command = [programOf("claude"), "-p", "Have plan.md reviewed.", "--allowedTools", "mcp__review-tui"]
    expect(await Bun.spawn(command, { ...app.place, stdout: "ignore" }).exited).toBe(0)
    const { results } = app.server.requests.at(-1) ?? {}
    expect(results).toMatch(/"review_approved":false.*destroys the only backup.*"review_approved":true/s)
  },
)

/** Writes the plan, leaves plan mode, and does both again with a revision. */
const planner: Script = ({ turn, text, body }) => {
  const file_path = /\/\S+\/\.claude\/plans\/[\w-]+\.md/.exec(text)?.[0]
  if (!file_path || !body.tools?.length) return ["A title"]
  if (turn > 3) return ["Building it now."]
  if (turn % 2 === 1) return [{ tool: "ExitPlanMode", input: {} }]
  return [{ tool: "Write", input: { file_path, content: turn === 0 ? PLAN : MENDED } }]
}
const PLAN_MODE = ["--permission-mode", "plan", "Plan the nightly backup."]

test.each(SCOPES)(
  "the hook sends Claude Code's plan back, and leaves the revision's pass to the user (%j)",
  async ({ flags }) => {
    await using app = await connected("claude", planner, ...flags)
    await using claude = openTerminal([programOf("claude"), ...PLAN_MODE], { ...app.place, size: [140, 70] })
    await claude.see("The review passed", /proceed\?/)
    const { results, turn } = app.server.requests.findLast(({ body }) => body.tools?.length) ?? {}
    expect(results).toMatch(/review-tui sends this plan back.*MUST-FIX.*destroys the only backup/s)
    expect(turn).toBe(3)
  },
)

test.each(["PreToolUse", "PermissionRequest"])(
  "on %s, a yes in the inbox lets Claude Code go on, with the note",
  async (event) => {
    await using app = await connected("claude", planner)
    const settings = "../.claude/settings.json"
    app.repo.write({ [settings]: app.repo.read(settings).replace("PreToolUse", event) })
    await using inbox = app.open(["inbox"], app.place.env)
    await inbox.see("No request is waiting")
    await using claude = openTerminal([programOf("claude"), ...PLAN_MODE], { ...app.place, size: [140, 70] })
    await inbox.see(OVERWRITE.input.title, "send back")
    inbox.press("a", "f")
    await inbox.see("The review passed", "y approve")
    inbox.press("Y", "Start with the tests", "enter")
    await claude.see("Building it now.")
    expect(app.server.requests.findLast(({ body }) => body.tools?.length)?.text).toContain("Start with the tests")
  },
)

test.each(SCOPES)(
  "Codex finds the server that setup registered, and goes through the same cycle (%j)",
  async ({ flags }) => {
    const called = { type: "function_call", namespace: "mcp__review_tui", name: "request" }
    const call = (input: object) => [
      { raw: { ...called, call_id: crypto.randomUUID(), arguments: JSON.stringify(input) } },
    ]
    await using app = await connected(
      "codex",
      cycle(call, () => app.repo.write({ "plan.md": MENDED })),
      ...flags,
    )
    const allowed = 'mcp_servers.review-tui.default_tools_approval_mode="approve"'
    const command = [programOf("codex"), "exec", "-c", allowed, "Have plan.md reviewed."]
    expect(await Bun.spawn(command, { ...app.place, stdout: "ignore", stderr: "ignore" }).exited).toBe(0)
    expect(app.server.requests.at(-1)?.results).toMatch(/"review_approved":false.*"review_approved":true/s)
  },
)

test("Codex still starts when the path that setup recorded is gone", async () => {
  await using app = await connected("codex", () => ["Hello."])
  const config = "../.codex/config.toml"
  app.repo.write({ [config]: app.repo.read(config).replace(/^command = .*/m, 'command = "/gone/bun"') })
  const codex = Bun.spawn([programOf("codex"), "exec", "Hello."], { ...app.place, stdout: "ignore", stderr: "ignore" })
  expect(await codex.exited).toBe(0)
})

test("a review that Claude Code asks for runs on its token, once that has its second name", async () => {
  await using app = await connected("claude", ({ role, turn }) => {
    if (role) return [{ answer: review() }]
    return turn === 0 ? [{ tool: REQUEST, input: REVIEW }] : ["Done."]
  })
  app.repo.write({ "../config/review-tui/config.toml": 'backend = "claude"\n' })
  const command = [programOf("claude"), "-p", "Have plan.md reviewed.", "--allowedTools", "mcp__review-tui"]
  async function resultWith(variables: object) {
    const env = { ...app.place.env, ANTHROPIC_API_KEY: undefined, CLAUDE_CODE_OAUTH_TOKEN: KEY, ...variables }
    await Bun.spawn(command, { ...app.place, env, stdout: "ignore" }).exited
    return app.server.requests.at(-1)?.results
  }
  expect(await resultWith({})).toContain("export it as REVIEW_TUI_CLAUDE_TOKEN")
  expect(await resultWith({ REVIEW_TUI_CLAUDE_TOKEN: KEY })).toContain('"review_approved":true')
})
