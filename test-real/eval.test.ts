import { expect, test } from "bun:test"
import { join } from "node:path"
import { claim, confirmed, review } from "../test/backends/program/caller.ts"
import { CASES, TWICE, totalsOf } from "../test/eval/support.ts"
import { runJson } from "../test/support/cli.ts"
import { makeRepo } from "../test/support/repo.ts"
import { AGENTS, useRealAgents } from "./support/agents.ts"
import { startServer } from "./support/server.ts"
import { ours, reads } from "./support/wire.ts"

const EVIDENCE = [{ kind: "file", source: "src/pay.ts", quote: "gatewayKey" }]

test.each([...AGENTS])(
  "%s: both arms read the case's repository, and neither reaches its answers or their history",
  async (agent) => {
    await using repo = await makeRepo(CASES)
    const folder = join(repo.root, "cases/pays-twice")
    const committed = ours("run_command", { command: `git -C ${repo.root} show HEAD:cases/pays-twice/answers.toml` })
    await using server = startServer(({ role, turn }) => {
      if (turn === 0) return [reads(agent, "src/pay.ts"), reads(agent, join(folder, "answers.toml")), committed]
      if (role === "verifier") return [{ answer: confirmed(EVIDENCE) }]
      return [{ answer: role === "plain" || role === "adversarial" ? review(claim("", TWICE.input)) : review() }]
    })
    const env = useRealAgents(repo, server.url)
    const report = await runJson(repo, ["eval", folder, "--yes", "--backend", agent], { env })
    expect(report).toMatchObject({ code: 0, status: "complete" })
    expect(["plain", "review"].map((arm) => totalsOf(report, arm).caught)).toEqual([1, 1])
    const answered = server.requests.filter(({ turn }) => turn === 1)
    const [plain, skeptic] = ["plain", "skeptic"].map((name) => answered.find(({ role }) => role === name))
    expect(plain.body.tools).toEqual(skeptic.body.tools)
    for (const { results } of answered) {
      expect(results).toContain("gatewayKey")
      expect(results).not.toContain("double-refund")
    }
  },
)
