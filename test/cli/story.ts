import { type CliOptions, ENTRY, runCli, runJson, startCli } from "../support/cli.ts"
import { finding, type Script, startModel } from "../support/model-server.ts"
import { type Files, makeRepo } from "../support/repo.ts"
import { openTerminal } from "../support/terminal.ts"

export const PLAN = `# Nightly backup

### Task 1: Copy the database
Modify \`src/backup.ts\` to overwrite the previous copy each night.

### Task 2: Tell someone
Print failures to the console.
`

export const OVERWRITE = finding({
  title: "A failed copy destroys the only backup",
  problem: "The old copy is gone before the new one is whole.",
  scenario: "The disk fills up halfway through the night's copy.",
  fix: "Write beside it, then rename.",
  line: 4,
  quote: "overwrite the previous copy",
})
export const OVERWRITE_FIX = [OVERWRITE, "overwrite the previous copy", "write a dated copy"] as const

export const SILENT = finding({ title: "Nobody watches a cron job's output", line: 7, quote: "to the console" })
export const SILENT_FIX = [SILENT, "to the console", "to the pager"] as const

/** A small project, a scripted model, and the real command between them. */
export async function story(scripts: Record<string, Script> = {}, files: Files = {}) {
  const repo = await makeRepo({ "plan.md": PLAN, "src/backup.ts": "export {}\n", ...files })
  const model = startModel(scripts)
  const connected = (options?: CliOptions) => ({ env: model.env, ...options })
  return {
    repo,
    model,
    run: (args: string[], options?: CliOptions) => runCli(repo, args, connected(options)),
    json: (args: string[], options?: CliOptions) => runJson(repo, args, connected(options)),
    open: (args: string[], env = {}) =>
      openTerminal([ENTRY, ...args], { cwd: repo.root, env: { ...repo.env, ...model.env, ...env } }),
    start: (args: string[]) => startCli(repo, args, connected()),
    async [Symbol.asyncDispose]() {
      await model[Symbol.asyncDispose]()
      await repo[Symbol.asyncDispose]()
    },
  }
}

/** The arguments of the command that a report suggests. */
export const suggested = (report: { next: { command: string }[] }) => report.next[0]?.command.split(" ").slice(1) ?? []
