import { writeFile } from "node:fs/promises"
import { join } from "node:path"
import { FAMILY_OF_SIZE } from "../anthropic/models.ts"
import type { ProgramAdapter } from "../program/adapter.ts"
import { answerSchema } from "../program/answer-format.ts"
import { systemText } from "../program/prompts.ts"
import { ClaudeListener } from "./listener.ts"
import { settingsFor } from "./settings.ts"

const MAX_TURNS = 80
const OUTPUT = "-p --output-format stream-json --verbose --include-partial-messages --no-session-persistence"
// Plain `-p` runs the repository's hooks and MCP servers unasked. `--bare` would lose a subscription's login.
const CONFINED = "--safe-mode --restricted --strict-mcp-config --disable-slash-commands --permission-mode dontAsk"
const NO_COMMANDS =
  "Agents on Claude Code could not run commands, as it is given only tools that read. " +
  "For that, use --backend api or --backend codex."

export const CLAUDE: ProgramAdapter = {
  title: "Claude Code",
  idle: 300_000,
  async prepare(programCall) {
    const { call, hooks, options, scratch } = programCall
    if (call.runCommand) hooks.onCaveat?.(NO_COMMANDS)
    const settings = await settingsFor(programCall)
    const settingsFile = join(scratch, "settings.json")
    await writeFile(settingsFile, JSON.stringify(settings))
    const limits = call.runCommand ? "\n\nYou cannot run commands here, whatever your instructions say." : ""
    return {
      args: [
        ...`${OUTPUT} ${CONFINED} --max-turns ${MAX_TURNS}`.split(" "),
        ...["--tools", call.web ? "Read,Grep,Glob,WebSearch" : "Read,Grep,Glob"],
        ...["--settings", settingsFile],
        ...["--system-prompt", systemText(call) + limits],
        ...["--json-schema", JSON.stringify(answerSchema(call))],
        ...["--model", options.model ?? FAMILY_OF_SIZE[call.size ?? "standard"]],
        ...(options.effort ? ["--effort", options.effort] : []),
      ],
      env: {
        // By default even a bad key is tried ten times more.
        CLAUDE_CODE_MAX_RETRIES: options.env.CLAUDE_CODE_MAX_RETRIES ?? "2",
        MAX_STRUCTURED_OUTPUT_RETRIES: "2",
        // Otherwise `@path` or "ultrathink" in the text under review is obeyed as if the user had typed it.
        CLAUDE_CODE_DISABLE_ATTACHMENTS: "1",
      },
      listen: () => new ClaudeListener(programCall, { ...options.env, ...Object(settings.env) }),
    }
  },
}
