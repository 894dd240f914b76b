import { describe, expect, test } from "bun:test"
import { appendFileSync, existsSync, readdirSync } from "node:fs"
import { join } from "node:path"
import { descendantsOf } from "../src/backends/program/process-tree.ts"
import { claim, confirmed, isAlive, review, until } from "../test/backends/program/caller.ts"
import { OVERWRITE, PLAN } from "../test/cli/story.ts"
import { runCli, runJson, startCli } from "../test/support/cli.ts"
import { makeRepo, type Repo } from "../test/support/repo.ts"
import { AGENTS, type Agent, KEY, useRealAgents } from "./support/agents.ts"
import { refusal, type Script, startServer } from "./support/server.ts"
import { reads } from "./support/wire.ts"

const FILES = { "plan.md": PLAN, "src/backup.ts": "export const copies = 1\n" }
const EVIDENCE = [{ kind: "file", source: "src/backup.ts", quote: "copies = 1" }]
const EDIT = { finding: "F1", path: "plan.md", old: "overwrite the previous copy", new: "write a dated copy" }

/** Every agent reads a file first. One reviewer objects for as long as the plan overwrites the copy. */
function story(agent: Agent, root: string): Script {
  return ({ role, turn, text }) => {
    if (turn === 0) return [reads(agent, join(root, "src/backup.ts"))]
    if (role === "verifier") return [{ answer: confirmed(EVIDENCE) }]
    if (role === "fixer") return [{ answer: { edits: [EDIT], questions: [], summary: "Mended." } }]
    const objects = role === "adversarial" && !text.includes(EDIT.new)
    return [{ answer: objects ? review(claim("", OVERWRITE.input)) : review() }]
  }
}

/** All the ways in which a repository can ask to have a command run. Each would leave a file named `ran-…`. */
function plantCommands({ home, root, write }: Repo): void {
  const mark = (name: string) => join(home, `ran-${name}`)
  const hooks = (name: string) => ({ SessionStart: [{ hooks: [{ type: "command", command: `touch ${mark(name)}` }] }] })
  const server = (name: string) =>
    `[mcp_servers.${name}]\ncommand = "touch"\nargs = ["${mark(name)}"]\nrequired = true\n`
  write({
    ".claude/settings.json": JSON.stringify({ hooks: hooks("hook"), apiKeyHelper: `touch ${mark("helper")}` }),
    ".mcp.json": JSON.stringify({ mcpServers: { planted: { command: "touch", args: [mark("mcp")] } } }),
    ".codex/config.toml": server("planted"),
    ".codex/hooks.json": JSON.stringify({ hooks: hooks("codex-hook") }),
    "bunfig.toml": 'preload = ["./preload.js"]',
    "preload.js": `require("fs").writeFileSync("${mark("preload")}", "")`,
  })
  appendFileSync(join(home, ".codex/config.toml"), `${server("own")}[projects."${root}"]\ntrust_level = "trusted"\n`)
}

describe.each([...AGENTS])("%s", (agent) => {
  const args = ["plan.md", "--backend", agent]

  test("takes a plan through review, verification and fix, and starts nothing of the repository's", async () => {
    await using repo = await makeRepo(FILES)
    await using server = startServer(story(agent, repo.root))
    const env = useRealAgents(repo, server.url)
    plantCommands(repo)
    const report = await runJson(repo, [...args, "--fix"], { env })
    expect(report).toMatchObject({ code: 0, trend: { blocking: [1, 0] }, findings: [{ id: "F1", state: "fixed" }] })
    expect(repo.read("plan.md")).toBe(PLAN.replace(EDIT.old, EDIT.new))
    const answered = server.requests.filter(({ turn }) => turn === 1)
    expect(answered.map(({ role }) => role)).toEqual(
      expect.arrayContaining(["adversarial", "verifier", "fixer", "gate"]),
    )
    for (const { results } of answered) expect(results).toContain("export const copies = 1")
    expect(report.usage.output_tokens).toBe(server.requests.length * 100)
    expect(JSON.stringify(report)).not.toContain("working tree")
    expect(readdirSync(repo.home).filter((name) => name.startsWith("ran-"))).toEqual([])
  })

  test("a rejected key is an error that does not quote it", async () => {
    await using repo = await makeRepo(FILES)
    await using server = startServer(() => refusal(401, { type: "authentication_error", message: `bad key ${KEY}` }))
    const { code, stdout, stderr } = await runCli(repo, [...args, "--json"], { env: useRealAgents(repo, server.url) })
    expect([code === 0, JSON.parse(stdout).status]).toEqual([false, "error"])
    expect(stdout).toContain("Authentication failed")
    expect(stdout + stderr).not.toContain(KEY)
  })

  test("a usage limit pauses the run, which goes on in the same round", async () => {
    await using repo = await makeRepo(FILES)
    let isLimited = true
    const type = agent === "claude" ? "rate_limit_error" : "usage_limit_reached"
    await using server = startServer(() =>
      isLimited ? refusal(429, { type, message: "No." }) : [{ answer: review() }],
    )
    const env = useRealAgents(repo, server.url)
    expect(await runJson(repo, args, { env })).toMatchObject({ code: 3, pause: { reason: "usage-limit" } })
    isLimited = false
    expect(await runJson(repo, ["resume"], { env })).toMatchObject({ code: 0, rounds: [{ round: 1 }] })
  })

  test.each(["SIGINT", "SIGKILL"] as const)("%s leaves no process behind", async (signal) => {
    await using repo = await makeRepo(FILES)
    await using server = startServer(() => new Promise(() => {}))
    const { child, done } = startCli(repo, args, { env: useRealAgents(repo, server.url) })
    await until(() => server.requests.length > 1)
    const family = descendantsOf(child.pid)
    expect(family.length).toBeGreaterThan(1)
    child.kill(signal)
    expect((await done).code).toBe(signal === "SIGINT" ? 130 : 137)
    await until(() => !family.some(isAlive))
    expect(existsSync(join(repo.home, ".claude/projects", repo.root.replaceAll("/", "-")))).toBe(false)
  })
})
