import { existsSync } from "node:fs"
import { writeFile } from "node:fs/promises"
import { join } from "node:path"
import type { ProgramAdapter } from "../program/adapter.ts"
import { answerSchema } from "../program/answer-format.ts"
import { systemText } from "../program/prompts.ts"
import { unlessAborted } from "../waiting.ts"
import { type TomlTable, userConfig } from "./config.ts"
import { CodexListener } from "./listener.ts"
import { inheritedSettings, overrideArgs } from "./overrides.ts"
import { sandboxArgs } from "./sandbox.ts"
import { sandboxProblem } from "./sandbox-check.ts"

// The user's configuration is ignored: it names MCP servers, and may let this repository start its own.
const FLAGS = "exec --json --ephemeral --ignore-user-config --ignore-rules --skip-git-repo-check"
const FEATURES_OFF = "hooks plugins apps skill_mcp_dependency_install shell_snapshot unbounded_connection_retries"
const CONFINED = {
  approval_policy: "never",
  project_doc_max_bytes: 0,
  allow_login_shell: false,
  "shell_environment_policy.inherit": "core",
  "skills.include_instructions": false,
  "agents.enabled": false,
  // Analytics are off: the user may have opted out in the ignored file, and sending them delays the exit by seconds.
  "analytics.enabled": false,
  features: Object.fromEntries(FEATURES_OFF.split(" ").map((name) => [name, false])),
}
const OPEN_PAGES = "\n\nOpen a web page before you cite it: one that only came up in a search is not evidence."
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
    const { call, hooks, options, scratch } = programCall
    if (call.web === "expected") hooks.onCaveat?.(NO_LINKS)
    const config = userConfig(options.env)
    const inherited = config instanceof Error ? config : inheritedSettings(config)
    if (inherited instanceof Error)
      return { kind: "unavailable", message: `${inherited.message} Mend it, then resume.` }
    const problem = await unlessAborted(hooks.signal, sandboxProblem(options, call.root))
    if (problem) return { kind: "unavailable", message: `${problem}, then resume.` }
    const { overrides, env } = inherited
    const schema = join(scratch, "answer.schema.json")
    await writeFile(schema, JSON.stringify(answerSchema(call)))
    return {
      args: [
        ...FLAGS.split(" "),
        ...(await sandboxArgs(programCall)),
        ...["--output-schema", schema],
        ...(options.model ? ["--model", options.model] : []),
        ...overrideArgs({
          ...overrides,
          ...CONFINED,
          model_reasoning_effort: options.effort ?? overrides.model_reasoning_effort ?? "medium",
          web_search: call.web ? "live" : "disabled",
          "skills.config": await skillsOff(call.root),
          developer_instructions: systemText(call) + (call.web ? OPEN_PAGES : ""),
        }),
        "-",
      ],
      env,
      listen: () => new CodexListener(programCall, { ...options.env, ...env }),
    }
  },
}
