import { describe, expect, test } from "bun:test"
import { readFileSync } from "node:fs"
import { join } from "node:path"
import { review } from "../test/backends/program/caller.ts"
import { PLAN } from "../test/cli/story.ts"
import { runJson } from "../test/support/cli.ts"
import { makeRepo } from "../test/support/repo.ts"
import { AGENTS, useRealAgents } from "./support/agents.ts"
import { type Script, startServer } from "./support/server.ts"

const writes = (path: string, old: string, text: string) => ({
  edits: [{ finding: "", path, old, new: text }],
  questions: [],
  summary: "Written.",
})
const ANSWERS: Record<string, unknown> = {
  classifier: { tier: "T1", summary: "" },
  author: writes("plan.md", "", PLAN),
  coder: writes("src/backup.ts", "copies = 1", "copies = 7"),
}
const story: Script = ({ role = "" }) => [{ answer: ANSWERS[role] ?? review() }]

describe.each([...AGENTS])("%s", (agent) => {
  test("drafts a plan and implements it in a worktree", async () => {
    await using repo = await makeRepo({ "src/backup.ts": "export const copies = 1\n" })
    await using server = startServer(story)
    const env = useRealAgents(repo, server.url)
    const run = (...args: string[]) => runJson(repo, [...args, "--backend", agent], { env })
    const drafted = await run("draft", "Keep more copies", "--out", "plan.md")
    expect([drafted.status, repo.read("plan.md")], drafted.reason).toEqual(["passed", PLAN])
    const built = await run("implement", "plan.md")
    expect(built.status, built.reason).toBe("passed")
    expect(readFileSync(join(built.worktree, "src/backup.ts"), "utf8")).toContain("copies = 7")
    expect(repo.read("src/backup.ts")).toContain("copies = 1")
    expect(JSON.stringify([drafted, built])).not.toContain("working tree")
  })
})
