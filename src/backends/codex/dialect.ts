import { existsSync } from "node:fs"
import { writeFile } from "node:fs/promises"
import { join } from "node:path"
import type { Dialect } from "../program/dialect.ts"
import { answerSchema } from "../program/form.ts"
import { systemText } from "../program/wording.ts"
import { unlessAborted } from "../waiting.ts"
import { type Table, userConfig } from "./config.ts"
import { CodexListener } from "./listener.ts"
import { carriedOver, overrideArgs } from "./overrides.ts"
import { sandboxArgs } from "./sandbox.ts"
import { whyBlind } from "./trial.ts"

// The user's configuration names their own MCP servers, and may trust this repository to start its own.
const FLAGS = "exec --json --ephemeral --ignore-user-config --ignore-rules --skip-git-repo-check"
const FEATURES_OFF = "hooks plugins apps skill_mcp_dependency_install shell_snapshot unbounded_connection_retries"
const CONFINED = {
  approval_policy: "never",
  project_doc_max_bytes: 0,
  allow_login_shell: false,
  "shell_environment_policy.inherit": "core",
  "skills.include_instructions": false,
  "agents.enabled": false,
  // The user may have opted out in the file that is ignored, and sending them delays the exit by seconds.
  "analytics.enabled": false,
  features: Object.fromEntries(FEATURES_OFF.split(" ").map((name) => [name, false])),
}
const OPEN_PAGES = "\n\nOpen a web page before you cite it: one that only came up in a search is not evidence."
const NO_LINKS =
  "Codex does not tell what its web searches found, so a page counts as evidence only if Codex opened it. " +
  "On another provider than OpenAI it may have no web search at all."

/** A `$name` in the text under review would have Codex load the repository's skill of that name. */
async function skillsOff(root: string): Promise<Table[]> {
  const folders = [".agents/skills", ".codex/skills"].map((folder) => join(root, folder)).filter(existsSync)
  const found = await Promise.all(
    folders.map((cwd) =>
      Array.fromAsync(new Bun.Glob("**/SKILL.md").scan({ cwd, absolute: true, followSymlinks: true })).catch(() => []),
    ),
  )
  return found.flat().map((path) => ({ path, enabled: false }))
}

export const CODEX: Dialect = {
  title: "Codex",
  // It streams nothing, so a long thought and a long answer both look like silence.
  idle: 600_000,
  async prepare(setting) {
    const { call, hooks, options, scratch } = setting
    if (call.probes?.web) hooks.onCaveat?.(NO_LINKS)
    const config = userConfig(options.env)
    const carried = config instanceof Error ? config : carriedOver(config)
    if (carried instanceof Error) return { kind: "unavailable", message: `${carried.message} Mend it, then resume.` }
    const blind = await unlessAborted(hooks.signal, whyBlind(options, call.root))
    if (blind) return { kind: "unavailable", message: `${blind}, then resume.` }
    const { overrides, env } = carried
    const schema = join(scratch, "answer.schema.json")
    await writeFile(schema, JSON.stringify(answerSchema(call.produces)))
    return {
      args: [
        ...FLAGS.split(" "),
        ...(await sandboxArgs(setting)),
        ...["--output-schema", schema],
        ...(options.model ? ["--model", options.model] : []),
        ...overrideArgs({
          ...overrides,
          ...CONFINED,
          model_reasoning_effort: options.effort ?? overrides.model_reasoning_effort ?? "medium",
          web_search: call.probes?.web ? "live" : "disabled",
          "skills.config": await skillsOff(call.root),
          developer_instructions: systemText(call) + (call.probes?.web ? OPEN_PAGES : ""),
        }),
        "-",
      ],
      env,
      listen: () => new CodexListener(setting, { ...options.env, ...env }),
    }
  },
}
