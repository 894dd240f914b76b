import { mkdirSync } from "node:fs"
import { join } from "node:path"
import { runCli, runJson, startCli } from "../support/cli.ts"
import { finding, type Script, startModel } from "../support/model-server.ts"
import { type Files, makeRepo } from "../support/repo.ts"

export const FLAWED_PLAN = `# Refunds

1. Edit \`src/pay.ts\` to retry a refund, each time with a fresh request id.
2. Edit \`src/ledger.ts\` to record it.
`

export const ANSWERS = `version = 1

[[defect]]
id = "double-refund"
kind = "edge-case"
seen_in = "code"
quote = "each time with a fresh request id"
description = "The gateway deduplicates by request id."
signs = [["twice", "double"], ["idempoten", "dedup"]]

[[fair]]
description = "No limit on retries is given."
signs = [["retries"], ["limit"]]
`

export const CASES: Files = {
  "cases/pays-twice/plan.md": FLAWED_PLAN,
  "cases/pays-twice/answers.toml": ANSWERS,
  "cases/pays-twice/repo/AGENTS.md": "Amounts are whole cents.\n",
  "cases/pays-twice/repo/src/pay.ts": "export const gatewayKey = 'request id'\n",
  "cases/pays-twice/repo/src/ledger.ts": "export const ledger = []\n",
  "cases/sound/plan.md": "# Greeting\n\n1. Edit `src/greet.ts` to say hello.\n",
  "cases/sound/answers.toml": "version = 1\n",
  "cases/sound/repo/src/greet.ts": "export {}\n",
}

export const TWICE = finding({
  title: "A retry pays twice",
  problem: "The gateway deduplicates by id.",
  quote: "each time with a fresh request id",
  line: 3,
})
export const isFlawed = ({ text }) => text.includes("# Refunds")

/** Two cases of a user's own, and a scripted model. */
export async function evaluation(scripts: Record<string, Script> = {}, files: Files = CASES) {
  const repo = await makeRepo(files, { git: false })
  const model = startModel(scripts)
  const temporary = join(repo.home, "tmp")
  mkdirSync(temporary)
  const env = { ...model.env, TMPDIR: temporary }
  const args = (more: string[]) => ["eval", "cases", ...more]
  return {
    repo,
    model,
    env,
    temporary,
    run: (...more: string[]) => runCli(repo, args(more), { env }),
    start: (...more: string[]) => startCli(repo, args(more), { env }),
    json: (...more: string[]) => runJson(repo, args(["--yes", ...more]), { env }),
    async [Symbol.asyncDispose]() {
      await model[Symbol.asyncDispose]()
      await repo[Symbol.asyncDispose]()
    },
  }
}

export const totalsOf = (report, name: string) => report.arms.find(({ arm }) => arm === name).totals
export const resultOf = (report, name: string, of: string) =>
  report.cases.find((one) => one.name === name).results.find(({ arm }) => arm === of)
