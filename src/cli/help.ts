import manifest from "../../package.json" with { type: "json" }
import { columns } from "../engine/base/text/columns.ts"
import { COMMAND_NAMES, COMMANDS, type CommandName, type CommandSpec, DEFAULT_COMMAND, usageOf } from "./commands.ts"
import { type FlagName, flagIn } from "./flags.ts"

export function version(): string {
  return `${manifest.name} ${manifest.version}`
}

export function help(command: CommandName | undefined): string {
  return (command ? commandHelp(command) : overview()).join("\n")
}

function overview(): string[] {
  const commands = COMMAND_NAMES.map((name) => [usageOf(name), COMMANDS[name].summary])
  return [
    `${manifest.description}.`,
    "",
    "Usage: review-tui [COMMAND] [ARGUMENT] [FLAGS]",
    "",
    "Commands:",
    ...columns(commands, "  "),
    "",
    "Flags of a review:",
    ...flagLines([...COMMANDS[DEFAULT_COMMAND].flags, "help", "version"]),
    "",
    "Exit codes: 0 passed, 1 blocked, 2 bad input, 3 paused or unreviewed, 4 failed.",
    'For one command, see "review-tui COMMAND --help".',
  ]
}

function commandHelp(command: CommandName): string[] {
  const spec: CommandSpec = COMMANDS[command]
  const { summary, details, flags } = spec
  return [
    `Usage: review-tui ${usageOf(command)} [FLAGS]`,
    "",
    `${summary}.`,
    ...(details ? [details] : []),
    "",
    "Flags:",
    ...flagLines([...flags, "help"], spec),
  ]
}

function flagLines(names: readonly FlagName[], spec: Partial<CommandSpec> = {}): string[] {
  const rows = names.map((name) => {
    const { short, placeholder, help } = flagIn(spec, name)
    return [`${short ? `-${short}, ` : ""}--${name}${placeholder ? ` ${placeholder}` : ""}`, help]
  })
  return columns(rows, "  ")
}
