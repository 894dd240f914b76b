import { chmodSync } from "node:fs"
import { join } from "node:path"
import { type ConfigureOptions, configure } from "../../src/config/configure.ts"
import { UserError } from "../../src/engine/base/errors.ts"
import { makeRepo, type Repo } from "../support/repo.ts"

export const USER_FILE = "../config/review-tui/config.toml"
export const REPOSITORY_FILE = ".review-tui/config.toml"
export const KEYED = { ANTHROPIC_API_KEY: "dummy-key-for-tests", ANTHROPIC_BASE_URL: "http://127.0.0.1:1" }

/** A program that answers only the questions about its version and its login. Returns the PATH that has it. */
export function install(repo: Repo, name: "claude" | "codex", loggedIn = true) {
  const login = JSON.stringify({ loggedIn, authMethod: "claude.ai", apiProvider: "firstParty" })
  const script = `#!/bin/sh\n[ "$1" = --version ] && echo 1.2.3 && exit\necho '${login}'\nexit ${loggedIn ? 0 : 1}\n`
  repo.write({ [`../bin/${name}`]: script })
  chmodSync(join(repo.home, "bin", name), 0o755)
  return { PATH: `${repo.home}/bin:${repo.env.PATH}` }
}

/** A home with the two files, and `configure` in it. */
export async function homeWith(user?: string | Uint8Array, repository?: string) {
  const repo = await makeRepo({}, { git: false })
  if (user !== undefined) repo.write({ [USER_FILE]: user })
  if (repository !== undefined) repo.write({ [REPOSITORY_FILE]: repository })
  const chosen = ({ env = KEYED, ...wishes }: Partial<ConfigureOptions> = {}) =>
    configure({ root: repo.root, kind: "plan", given: {}, env: { ...repo.env, ...env }, ...wishes })
  return {
    ...repo,
    chosen,
    settings: async (wishes?: Partial<ConfigureOptions>) => (await chosen(wishes)).settings,
    async refusal(wishes?: Partial<ConfigureOptions>) {
      const error = await chosen(wishes).catch((thrown) => thrown)
      if (!(error instanceof UserError)) throw new Error(`Not refused: ${Bun.inspect(error)}`)
      return error.message
    },
  }
}
