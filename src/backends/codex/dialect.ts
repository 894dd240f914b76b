import { writeFile } from "node:fs/promises"
import { join } from "node:path"
import type { Dialect } from "../program/dialect.ts"
import { answerSchema } from "../program/form.ts"
import { systemText } from "../program/wording.ts"
import { userConfig } from "./config.ts"
import { CodexListener } from "./listener.ts"
import { carriedOver, overrideArgs } from "./overrides.ts"
import { sandboxArgs } from "./sandbox.ts"

// The user's configuration names their own MCP servers, and may trust this repository to start its own.
const FLAGS = "exec --json --ephemeral --ignore-user-config --ignore-rules --skip-git-repo-check"
const CONFINED = {
  approval_policy: "never",
  project_doc_max_bytes: 0,
  allow_login_shell: false,
  "shell_environment_policy.inherit": "core",
  "skills.include_instructions": false,
  "agents.enabled": false,
  features: { hooks: false, plugins: false, apps: false, shell_snapshot: false, unbounded_connection_retries: false },
}

export const CODEX: Dialect = {
  title: "Codex",
  // It streams nothing, so a long thought and a long answer both look like silence.
  idle: 600_000,
  async prepare(setting) {
    const { call, options, scratch } = setting
    const config = userConfig(options.env)
    if (config instanceof Error) throw config
    const { overrides, env } = carriedOver(config)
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
          developer_instructions: systemText(call),
        }),
        "-",
      ],
      env,
      listen: () => new CodexListener(setting, { ...options.env, ...env }),
    }
  },
}
