import { existsSync, realpathSync } from "node:fs"
import { homedir } from "node:os"
import { basename, join } from "node:path"
import type { Setting } from "../program/dialect.ts"
import { outOfReach } from "../program/out-of-reach.ts"
import { codexHome } from "./config.ts"
import { overrideArgs } from "./overrides.ts"

const PROFILE = "review"
const IN_HOME = ".ssh .gnupg .aws .kube .docker .netrc .npmrc .git-credentials .config/gh .claude .claude.json"
const IN_CODEX_HOME = "auth.json config.toml sessions history.jsonl"

function privatePaths({ call, options: { env } }: Setting): string[] {
  const home = env.HOME || homedir()
  return [
    ...call.hidden,
    join(env.XDG_CONFIG_HOME || join(home, ".config"), "review-tui"),
    ...IN_HOME.split(" ").map((name) => join(home, name)),
    ...IN_CODEX_HOME.split(" ").map((name) => join(codexHome(env), name)),
  ]
    .filter((path) => existsSync(path))
    .map((path) => realpathSync(path))
    .filter((path) => !`${call.root}/`.startsWith(`${path}/`))
}

/**
 * Either way commands can write nothing and have no network. Only a permission profile can also hide files, and
 * `--sandbox` would override it, so one is used where the repository has something to hide or the agent is to probe.
 */
export async function sandboxArgs(setting: Setting): Promise<string[]> {
  const inside = await outOfReach(setting)
  const hasSecrets = inside.some((path) => basename(path) !== ".git")
  if (!hasSecrets && !setting.call.hidesOutside && !setting.call.probes?.commands) return ["--sandbox", "read-only"]
  const all = [...inside, ...privatePaths(setting)]
  const outermost = all.filter((path) => !all.some((other) => path.startsWith(`${other}/`)))
  // A path with brackets, as in `app/[id]`, is read as a glob and would not match itself.
  const filesystem = Object.fromEntries(outermost.map((path) => [path.replace(/[[\]{}*\\]/g, "?"), "deny"]))
  return overrideArgs({
    default_permissions: PROFILE,
    [`permissions.${PROFILE}`]: { extends: ":read-only", filesystem },
  })
}
