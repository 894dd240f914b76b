import { existsSync } from "node:fs"
import { writeFile } from "node:fs/promises"
import { join } from "node:path"
import type { ProgramAdapter } from "../program/adapter.ts"
import { answerSchema } from "../program/answer-format.ts"
import { loopbackExemption } from "../program/environment.ts"
import { systemText } from "../program/prompts.ts"
import { TOOL_SERVER } from "../program/tools.ts"
import { unlessAborted } from "../waiting.ts"
import { customProviderOf, type TomlTable, userConfig } from "./config.ts"
import { CodexListener, LOG_FILTER } from "./listener.ts"
import { inheritedSettings, overrideArgs } from "./overrides.ts"
import { policyProblem } from "./policy.ts"
import { awaitTokenRefresh } from "./token-refresh.ts"
import { startToolServer } from "./tool-server.ts"

// The user's configuration is ignored: it names MCP servers, and may let this repository start its own.
const FLAGS = "exec --json --ephemeral --sandbox read-only --ignore-user-config --ignore-rules --skip-git-repo-check"
const FEATURES_OFF = [
  // These two can read every file that the user can. Our own tools take their place.
  ...["shell_tool", "view_image"],
  ...["hooks", "plugins", "apps", "skill_mcp_dependency_install", "shell_snapshot", "unbounded_connection_retries"],
  ...["goals", "sleep_tool", "image_generation"],
]
const CONFINED = {
  approval_policy: "never",
  project_doc_max_bytes: 0,
  allow_login_shell: false,
  "shell_environment_policy.inherit": "core",
  "skills.include_instructions": false,
  "agents.enabled": false,
  // Analytics are off: the user may have opted out in the ignored file, and sending them delays the exit by seconds.
  "analytics.enabled": false,
  // Our tools cut their own output, and say how to go on. Codex would cut out the middle of it.
  tool_output_token_limit: 30_000,
  features: Object.fromEntries(FEATURES_OFF.map((name) => [name, false])),
}
/** Codex lowers this to the most that the model allows, which is often more than its default. */
const LARGEST_CONTEXT = 10_000_000
const NO_SHELL = `You have no shell of your own. The other tools that your instructions name are in \`mcp__${TOOL_SERVER}\`.`
const OPEN_PAGES = "Open a web page before you cite it: one that only came up in a search is not evidence."
const NO_LINKS =
  "Codex does not tell what its web searches found, so a page counts as evidence only if Codex opened it. " +
  "On another provider than OpenAI it may have no web search at all."

/** Disables the repository's skills, since a `$name` in the text under review would make Codex load that skill. */
async function skillsOff(root: string): Promise<TomlTable[]> {
  const folders = [".agents/skills", ".codex/skills"].map((folder) => join(root, folder)).filter(existsSync)
  const found = await Promise.all(
    folders.map((cwd) =>
      Array.fromAsync(new Bun.Glob("**/SKILL.md").scan({ cwd, absolute: true, followSymlinks: true })).catch(() => []),
    ),
  )
  return found.flat().map((path) => ({ path, enabled: false }))
}

export const CODEX: ProgramAdapter = {
  title: "Codex",
  // Codex streams nothing, so long thinking and a long answer both look like silence.
  idle: 600_000,
  async prepare(programCall) {
    const { call, hooks, options, scratch, tools } = programCall
    if (call.web === "expected") hooks.onCaveat?.(NO_LINKS)
    const config = userConfig(options.env)
    const inherited = config instanceof Error ? config : inheritedSettings(config)
    if (inherited instanceof Error)
      return { kind: "unavailable", message: `${inherited.message} Mend it, then resume.` }
    const problem = await unlessAborted(hooks.signal, policyProblem(options, call.root))
    if (problem) return { kind: "unavailable", message: `${problem}, then resume.` }
    const { overrides } = inherited
    const schema = join(scratch, "answer.schema.json")
    await writeFile(schema, JSON.stringify(answerSchema(call)))
    const skills = await skillsOff(call.root)
    const ended = new AbortController()
    await awaitTokenRefresh(options.env, AbortSignal.any([hooks.signal, ended.signal]))
    const server = startToolServer(tools)
    const addresses = [overrides.openai_base_url, overrides.chatgpt_base_url, customProviderOf(config)?.table.base_url]
    const env = { ...loopbackExemption(options.env, addresses), ...inherited.env, ...server.env, RUST_LOG: LOG_FILTER }
    return {
      args: [
        ...FLAGS.split(" "),
        ...["--output-schema", schema],
        ...(options.model ? ["--model", options.model] : []),
        ...overrideArgs({
          ...overrides,
          ...CONFINED,
          ...server.overrides,
          model_context_window: overrides.model_context_window ?? LARGEST_CONTEXT,
          model_reasoning_effort: options.effort ?? overrides.model_reasoning_effort ?? "medium",
          web_search: call.web ? "live" : "disabled",
          "skills.config": skills,
          developer_instructions: systemText(call, NO_SHELL, call.web ? OPEN_PAGES : ""),
        }),
        "-",
      ],
      env,
      start: (stdin) => ({ stdin, listener: new CodexListener(programCall, { ...options.env, ...env }) }),
      close() {
        ended.abort()
        server.close()
      },
    }
  },
}
