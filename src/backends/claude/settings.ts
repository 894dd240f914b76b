import { readFile } from "node:fs/promises"
import { homedir } from "node:os"
import { join } from "node:path"
import type { Environment } from "../../engine/base/environment.ts"
import { parseJson } from "../json.ts"
import type { Setting } from "../program/dialect.ts"
import { outOfReach } from "../program/out-of-reach.ts"

/** `--restricted` drops the user's settings, but without these a gateway or a cloud account cannot be reached. */
const OF_LOGIN = ["env", "apiKeyHelper", "awsAuthRefresh", "awsCredentialExport", "gcpAuthRefresh", "modelOverrides"]

async function userSettings(env: Environment): Promise<Record<string, unknown>> {
  const folder = env.CLAUDE_CONFIG_DIR || join(env.HOME || homedir(), ".claude")
  return Object(parseJson(await readFile(join(folder, "settings.json"), "utf8").catch(() => "")))
}

/** A rule is a gitignore pattern, and `//` begins an absolute one. It binds Grep and Glob too. */
function denial(path: string): string {
  return `Read(/${path.replace(/[\\*?[\]()]/g, "\\$&")})`
}

export async function settingsFor(setting: Setting): Promise<Record<string, unknown>> {
  const [user, hidden] = await Promise.all([userSettings(setting.options.env), outOfReach(setting)])
  const ownDenials = Object(user.permissions).deny
  return {
    ...Object.fromEntries(OF_LOGIN.map((key) => [key, user[key]])),
    permissions: {
      allow: setting.call.probes?.web ? ["WebSearch"] : [],
      deny: [...hidden.map(denial), ...(Array.isArray(ownDenials) ? ownDenials : [])],
    },
  }
}
