import { join } from "node:path"
import { claudeBackend } from "../../src/backends/claude/backend.ts"
import { codexBackend } from "../../src/backends/codex/backend.ts"
import type { ProgramOptions } from "../../src/backends/program/options.ts"
import { caller } from "../../test/backends/program/caller.ts"
import { type Files, makeRepo } from "../../test/support/repo.ts"
import { type Agent, programOf, useRealAgents } from "./agents.ts"
import { type Script, startServer } from "./server.ts"

const BACKENDS = { claude: claudeBackend, codex: codexBackend }

/** A back end on its real program, in a small repository. `env` may be changed before a call. */
export async function openReal(agent: Agent, script: Script, files: Files = {}, options: Partial<ProgramOptions> = {}) {
  const repo = await makeRepo({ "plan.md": "# Plan\n", "src/a.ts": "export const answer = 42\n", ...files })
  const server = startServer(script)
  const env: ProgramOptions["env"] = useRealAgents(repo, server.url)
  const backend = BACKENDS[agent]({ program: programOf(agent), env, timing: { backOff: 1 }, ...options })
  return {
    ...caller(backend, repo.root),
    repo,
    server,
    env,
    inHome: (path: string) => join(repo.home, path),
    async [Symbol.asyncDispose]() {
      await server[Symbol.asyncDispose]()
      await repo[Symbol.asyncDispose]()
    },
  }
}
