import { existsSync, realpathSync } from "node:fs"
import { homedir } from "node:os"
import { basename, join } from "node:path"
import type { ProgramCall } from "../program/adapter.ts"
import { pathsToHide } from "../program/hidden-paths.ts"
import { codexHome } from "./config.ts"
import { overrideArgs } from "./overrides.ts"

const PROFILE = "review"
const IN_HOME = ".ssh .gnupg .aws .kube .docker .netrc .npmrc .git-credentials .config/gh .claude .claude.json"
const IN_CODEX_HOME = "auth.json config.toml sessions history.jsonl"

function privatePaths({ call, options: { env } }: ProgramCall): string[] {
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
 * Chooses between the read-only sandbox and a permission profile. Both forbid writing and the network. Only a profile
 * can also hide files, so it is used when there is something to hide or the agent is asked to run commands. The two
 * cannot be combined, since `--sandbox` overrides a profile.
 */
export async function sandboxArgs(programCall: ProgramCall): Promise<string[]> {
  const inside = await pathsToHide(programCall)
  const hasSecrets = inside.some((path) => basename(path) !== ".git")
  if (!hasSecrets && !programCall.call.hidesOutside && programCall.call.web !== "expected")
    return ["--sandbox", "read-only"]
  const all = [...inside, ...privatePaths(programCall)]
  const outermost = all.filter((path) => !all.some((other) => path.startsWith(`${other}/`)))
  // A path with brackets, as in `app/[id]`, is read as a glob and would not match itself.
  const filesystem = Object.fromEntries(outermost.map((path) => [path.replace(/[[\]{}*\\]/g, "?"), "deny"]))
  return overrideArgs({
    default_permissions: PROFILE,
    [`permissions.${PROFILE}`]: { extends: ":read-only", filesystem },
  })
}
