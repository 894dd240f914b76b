import { describe, expect, test } from "bun:test"
import { join } from "node:path"
import { answerOf } from "../test/backends/anthropic/agent.ts"
import { claim, review } from "../test/backends/program/caller.ts"
import { OVERWRITE, PLAN } from "../test/cli/story.ts"
import { runJson } from "../test/support/cli.ts"
import { makeRepo } from "../test/support/repo.ts"
import { AGENTS, useRealAgents } from "./support/agents.ts"
import { openReal } from "./support/call.ts"
import { startServer } from "./support/server.ts"

describe.each([...AGENTS])("%s", (agent) => {
  test("gives a tier", async () => {
    await using app = await openReal(agent, () => [{ answer: { tier: "T2", summary: "" } }])
    expect(answerOf(await app.run({ role: "classifier", produces: "tier", size: "small" })).tier).toBe("T2")
  })

  test("writes a new file and asks a question, in a linked worktree with many secrets", async () => {
    const work = {
      edits: [{ finding: "", path: "new.md", old: "", new: "# New\n" }],
      questions: [{ question: "How long are copies kept?", options: ["A week"] }],
      summary: "",
    }
    const read = () =>
      agent === "claude"
        ? { tool: "Read", input: { file_path: join(root, "src/a.ts") } }
        : { tool: "exec_command", input: { cmd: "cat src/a.ts" } }
    const keys = Object.fromEntries(Array.from({ length: 450 }, (_, at) => [`certificates/${at}.pem`, ""]))
    await using app = await openReal(agent, ({ turn }) => [turn === 0 ? read() : { answer: work }], keys)
    const root = app.inHome("worktree")
    app.repo.git("worktree", "add", "--quiet", root)
    expect(answerOf(await app.run({ role: "author", produces: "edits", root }))).toMatchObject(work)
    expect(app.server.requests[1]?.results).toContain("answer = 42")
    expect(app.caveats).toEqual([expect.stringContaining("only the 400")])
  })
})

test("in a debate on Codex, a command is evidence only if it ran", async () => {
  const evidence = ["wc -l src/backup.ts", "ls backups"].map((source) => ({ kind: "command", source, quote: "1" }))
  await using repo = await makeRepo({ "plan.md": PLAN, "src/backup.ts": "export {}\n" })
  await using server = startServer(({ role, turn }) => {
    if (role === "verifier") return [{ answer: { verdict: "confirmed", reason: "So.", evidence: [], summary: "" } }]
    if (turn === 0) return [{ tool: "exec_command", input: { cmd: "wc -l src/backup.ts" } }]
    return [{ answer: review(claim("", { ...OVERWRITE.input, evidence })) }]
  })
  const env = useRealAgents(repo, server.url)
  const { findings } = await runJson(repo, ["plan.md", "--backend", "codex", "--workflow", "debate"], { env })
  const found = findings.find(({ title }: { title: string }) => title === OVERWRITE.input.title)
  expect(found.reports[0].evidence).toMatchObject([{ holds: true }, { holds: false }])
})
