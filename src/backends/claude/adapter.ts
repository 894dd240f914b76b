import { writeFile } from "node:fs/promises"
import { join } from "node:path"
import type { ProgramAdapter } from "../program/adapter.ts"
import { answerSchema } from "../program/answer-format.ts"
import { systemText } from "../program/prompts.ts"
import { unlessAborted } from "../waiting.ts"
import { COMMAND_TOOL, CONTROL_ARGS, ControlChannel, hasControlChannel, NO_COMMAND_TOOL } from "./control.ts"
import { ClaudeListener } from "./listener.ts"
import { enforcedVariables, settingsFor } from "./settings.ts"
import { effectiveEnvironment, modelFor, userSettings } from "./user-settings.ts"

const MAX_TURNS = 80
const OUTPUT = "-p --output-format stream-json --verbose --include-partial-messages --no-session-persistence"
// The flags that confine Claude Code. Plain `-p` runs the repository's hooks and MCP servers unasked, and `--bare`
// would lose a subscription's login.
const CONFINED = "--safe-mode --restricted --strict-mcp-config --disable-slash-commands --permission-mode dontAsk"
const LOOKUPS = "Read, Grep and Glob stand for `read_file`, `search` and `list_files`."
const WITH_COMMANDS = `${LOOKUPS} \`${COMMAND_TOOL}\` is \`run_command\`.`
const WITHOUT_COMMANDS = `${LOOKUPS} You cannot run commands here, whatever your instructions say.`

export const CLAUDE: ProgramAdapter = {
  title: "Claude Code",
  idle: 300_000,
  async prepare(programCall) {
    const { call, hooks, options, scratch, tools } = programCall
    const user = userSettings(options.env)
    const [settings, runsCommands] = await Promise.all([
      settingsFor(programCall, user),
      call.runCommand && unlessAborted(hooks.signal, hasControlChannel(options, call.root)),
    ])
    if (runsCommands === false) hooks.onCaveat?.(NO_COMMAND_TOOL)
    const settingsFile = join(scratch, "settings.json")
    await writeFile(settingsFile, JSON.stringify(settings))
    return {
      args: [
        ...`${OUTPUT} ${CONFINED} --max-turns ${MAX_TURNS}`.split(" "),
        ...(runsCommands ? CONTROL_ARGS : []),
        ...["--tools", call.web ? "Read,Grep,Glob,WebSearch" : "Read,Grep,Glob"],
        ...["--settings", settingsFile],
        ...["--system-prompt", systemText(call, runsCommands ? WITH_COMMANDS : WITHOUT_COMMANDS)],
        ...["--json-schema", JSON.stringify(answerSchema(call))],
        ...["--model", modelFor(options, user, call.size)],
        ...(options.effort ? ["--effort", options.effort] : []),
      ],
      env: enforcedVariables(programCall, user),
      start(prompt) {
        const channel = runsCommands ? new ControlChannel(tools, prompt) : undefined
        const listener = new ClaudeListener(programCall, effectiveEnvironment(options.env, user), channel)
        return { stdin: channel?.input ?? prompt, listener }
      },
    }
  },
}
