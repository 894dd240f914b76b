import { readFile } from "node:fs/promises"
import { homedir } from "node:os"
import { join } from "node:path"
import type { Environment } from "../../engine/base/environment.ts"
import { parseJson } from "../json.ts"
import type { ProgramCall } from "../program/adapter.ts"
import { pathsToHide } from "../program/hidden-paths.ts"

/**
 * The user's settings that are passed on. `--restricted` drops them all, but a gateway or a cloud account needs these.
 */
const LOGIN_SETTINGS = [
  "env",
  "apiKeyHelper",
  "awsAuthRefresh",
  "awsCredentialExport",
  "gcpAuthRefresh",
  "modelOverrides",
]

async function userSettings(env: Environment): Promise<Record<string, unknown>> {
  const folder = env.CLAUDE_CONFIG_DIR || join(env.HOME || homedir(), ".claude")
  return Object(parseJson(await readFile(join(folder, "settings.json"), "utf8").catch(() => "")))
}

/**
 * Writes a rule that denies Read, Grep and Glob a path. A rule is a gitignore pattern, and `//` begins an absolute one.
 */
function denial(path: string): string {
  return `Read(/${path.replace(/[\\*?[\]()]/g, "\\$&")})`
}

export async function settingsFor(programCall: ProgramCall): Promise<Record<string, unknown>> {
  const [user, hidden] = await Promise.all([userSettings(programCall.options.env), pathsToHide(programCall)])
  const ownDenials = Object(user.permissions).deny
  return {
    ...Object.fromEntries(LOGIN_SETTINGS.map((key) => [key, user[key]])),
    permissions: {
      allow: programCall.call.web ? ["WebSearch"] : [],
      deny: [...hidden.map(denial), ...(Array.isArray(ownDenials) ? ownDenials : [])],
    },
  }
}
