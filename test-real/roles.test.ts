import { describe, expect, test } from "bun:test"
import { join } from "node:path"
import { answerOf } from "../test/backends/anthropic/agent.ts"
import { claim, confirmed, review } from "../test/backends/program/caller.ts"
import { OVERWRITE, PLAN } from "../test/cli/story.ts"
import { runJson } from "../test/support/cli.ts"
import { makeRepo } from "../test/support/repo.ts"
import { AGENTS, useRealAgents } from "./support/agents.ts"
import { openReal } from "./support/call.ts"
import { startServer } from "./support/server.ts"
import { ours, reads } from "./support/wire.ts"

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
    const keys = Object.fromEntries(Array.from({ length: 450 }, (_, at) => [`certificates/${at}.pem`, ""]))
    await using app = await openReal(
      agent,
      ({ turn }) => [turn === 0 ? reads(agent, join(root, "src/a.ts")) : { answer: work }],
      keys,
    )
    const root = app.inHome("worktree")
    app.repo.git("worktree", "add", "--quiet", root)
    expect(answerOf(await app.run({ role: "author", produces: "edits", root }))).toMatchObject(work)
    expect(app.server.requests[1]?.results).toContain("answer = 42")
    expect(app.caveats).toEqual(agent === "claude" ? [expect.stringContaining("only the 400")] : [])
  })
})

test.each([...AGENTS])(
  "in a debate on %s, a command runs in a scratch copy, and is evidence only if it ran",
  async (agent) => {
    const evidence = ["wc -l src/backup.ts", "ls backups"].map((source) => ({ kind: "command", source, quote: "1" }))
    await using repo = await makeRepo({ "plan.md": PLAN, "src/backup.ts": "export {}\n" })
    await using server = startServer(({ role, turn }) => {
      if (role === "verifier") return [{ answer: confirmed([]) }]
      if (turn === 0)
        return [ours("run_command", { command: "wc -l src/backup.ts" }), ours("run_command", { command: "rm plan.md" })]
      return [{ answer: review(claim("", { ...OVERWRITE.input, evidence })) }]
    })
    const env = useRealAgents(repo, server.url)
    const { findings } = await runJson(repo, ["plan.md", "--backend", agent, "--workflow", "debate"], { env })
    const found = findings.find(({ title }: { title: string }) => title === OVERWRITE.input.title)
    expect(found.reports[0].evidence).toMatchObject([{ holds: true }, { holds: false }])
    expect(repo.read("plan.md")).toBe(PLAN)
  },
)
