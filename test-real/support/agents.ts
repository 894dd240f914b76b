import { mkdirSync, writeFileSync } from "node:fs"
import { networkInterfaces } from "node:os"
import { join } from "node:path"
import type { Repo } from "../../test/support/repo.ts"

export const AGENTS = ["claude", "codex"] as const
export type Agent = (typeof AGENTS)[number]
export const KEY = "dummy-key-for-real-programs"

const isCutOff = Object.values(networkInterfaces()).every((addresses) => addresses?.every(({ internal }) => internal))
if (!process.env.REAL_AGENTS || !isCutOff) {
  throw new Error("Start these tests with `bun run test:real`, which cuts them off from the network.")
}
const BIN = join(process.env.REAL_AGENTS, "node_modules/.bin")

export const programOf = (agent: Agent) => join(BIN, agent)

/**
 * Points both programs at a scripted server, in the repository's fresh home, and gives the environment that has them
 * on PATH. `codexConfig` is added to the end of Codex's config.toml.
 */
export function useRealAgents(repo: Repo, url: string, codexConfig = ""): Record<string, string> {
  mkdirSync(join(repo.home, ".codex"), { recursive: true })
  writeFileSync(
    join(repo.home, ".codex/config.toml"),
    `model_provider = "scripted"
[model_providers.scripted]
name = "Scripted"
base_url = "${url}/v1"
env_key = "SCRIPTED_API_KEY"
wire_api = "responses"
request_max_retries = 0
stream_max_retries = 0
${codexConfig}`,
  )
  return {
    ...repo.env,
    PATH: `${BIN}:${repo.env.PATH}`,
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_API_KEY: KEY,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    CLAUDE_CODE_MAX_RETRIES: "0",
    SCRIPTED_API_KEY: KEY,
  }
}
