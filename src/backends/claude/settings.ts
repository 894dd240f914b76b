import type { Environment } from "../../engine/base/environment.ts"
import type { ProgramCall } from "../program/adapter.ts"
import { loopbackExemption } from "../program/environment.ts"
import { TOOL_TIMEOUT_SECONDS } from "../program/tools.ts"
import { COMMAND_TOOL } from "./control.ts"
import { pathsToHide } from "./hidden-paths.ts"
import { type ClaudeSettings, effectiveEnvironment } from "./user-settings.ts"

/**
 * The user's settings that are passed on. `--restricted` drops them all, but a gateway or a cloud account needs these.
 */
const LOGIN_SETTINGS = ["apiKeyHelper", "awsAuthRefresh", "awsCredentialExport", "gcpAuthRefresh", "modelOverrides"]

/** The variables that override the user's own, both in the environment and in the settings. Undefined removes one. */
export function enforcedVariables({ options }: ProgramCall, user: ClaudeSettings): Environment {
  return {
    ...loopbackExemption(effectiveEnvironment(options.env, user)),
    MAX_STRUCTURED_OUTPUT_RETRIES: "2",
    // Otherwise `@path` or "ultrathink" in the text under review is obeyed as if the user had typed it.
    CLAUDE_CODE_DISABLE_ATTACHMENTS: "1",
    // Compaction would replace the text under review with a summary of it.
    DISABLE_AUTO_COMPACT: "1",
    MCP_TOOL_TIMEOUT: String(TOOL_TIMEOUT_SECONDS * 1000),
    // This variable would override `--effort`.
    ...(options.effort ? { CLAUDE_CODE_EFFORT_LEVEL: undefined } : {}),
  }
}

/**
 * Writes a rule that denies Read, Grep and Glob a path. A rule is a gitignore pattern, and `//` begins an absolute one.
 */
function denial(path: string): string {
  return `Read(/${path.replace(/[\\*?[\]()]/g, "\\$&")})`
}

export async function settingsFor(programCall: ProgramCall, user: ClaudeSettings): Promise<ClaudeSettings> {
  const { web, runCommand } = programCall.call
  const ownDenials = Object(user.permissions).deny
  return {
    ...Object.fromEntries(LOGIN_SETTINGS.map((key) => [key, user[key]])),
    env: { ...Object(user.env), ...enforcedVariables(programCall, user) },
    permissions: {
      allow: [...(web ? ["WebSearch"] : []), ...(runCommand ? [COMMAND_TOOL] : [])],
      deny: [...(await pathsToHide(programCall)).map(denial), ...(Array.isArray(ownDenials) ? ownDenials : [])],
    },
  }
}
