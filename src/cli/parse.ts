import { existsSync, readdirSync } from "node:fs"
import { parseArgs } from "node:util"
import { UserError } from "../engine/base/errors.ts"
import { nearest } from "../engine/base/text/edit-distance.ts"
import {
  COMMAND_NAMES,
  COMMANDS,
  type CommandName,
  type CommandSpec,
  DEFAULT_COMMAND,
  flagsOf,
  usageOf,
} from "./commands.ts"
import type { Flag } from "./flag-kinds.ts"
import { FLAGS, type FlagName, type Flags } from "./flags.ts"

export interface CommandLine {
  command: CommandName
  /** True if the user typed the command's name, and false if it is the default command. */
  isNamed: boolean
  operand: string | undefined
  flags: Flags
}

interface GivenFlag {
  name: string
  rawName: string
  value?: string
  inlineValue?: boolean
}

const OPTIONS = Object.fromEntries(
  Object.entries(FLAGS).map(([name, { placeholder, short }]) => [
    name,
    { type: placeholder ? ("string" as const) : ("boolean" as const), ...(short && { short }) },
  ]),
)

export function parse(args: string[]): CommandLine {
  // Strict mode is off so that `readFlags` can give more helpful errors than `parseArgs` does.
  const { positionals, tokens } = parseArgs({ args, options: OPTIONS, strict: false, tokens: true })
  const asksHelp = positionals[0] === "help"
  const words = positionals.slice(asksHelp ? 1 : 0)
  const named = COMMAND_NAMES.find((name) => name === words[0])
  if (!named) refuseMistypedCommand(words[0])
  const command = named ?? DEFAULT_COMMAND
  const isNamed = named !== undefined

  const given = tokens.filter((token) => token.kind === "option")
  if (asksHelp || given.some(({ name }) => name === "help")) {
    return { command, isNamed, operand: undefined, flags: { help: true } }
  }
  const flags = readFlags(given, command)
  return { command, isNamed, operand: onlyOperand(words.slice(isNamed ? 1 : 0), command, isNamed), flags }
}

/** What other tools call the same commands. */
const SYNONYMS = new Map(
  Object.entries({
    "--version": "version",
    runs: "list ls log history",
    report: "show",
    resume: "continue",
    prune: "clean gc",
    init: "config",
    setup: "install",
    doctor: "login",
    undo: "revert",
    check: "lint",
  }).flatMap(([command, words]) => words.split(" ").map((word) => [word, command] as const)),
)

function refuseMistypedCommand(word: string | undefined): void {
  if (word === undefined || !/^[a-z]+$/i.test(word) || existsSync(word)) return
  const near = SYNONYMS.get(word) ?? nearest(word, COMMAND_NAMES)
  if (near) throw new UserError(`"${word}" is neither a command nor a file. Did you mean "${near}"?`)
  // A word that begins like a file's name is left to the search for the plan, which suggests that file.
  if (readdirSync(".").some((name) => name.startsWith(word.slice(0, 3)))) return
  throw new UserError(`"${word}" is neither a command nor a file. The commands are: ${COMMAND_NAMES.join(", ")}.`)
}

function onlyOperand(words: string[], command: CommandName, isNamed: boolean): string | undefined {
  const { operand }: CommandSpec = COMMANDS[command]
  const [first = ""] = words
  const extra = words[operand ? 1 : 0]
  if (extra === undefined) return words[0]
  if (!isNamed && COMMAND_NAMES.some((name) => name === extra)) {
    throw new UserError(`The command comes first: review-tui ${extra} ${first}`)
  }
  if (!isNamed && /^[a-z]+$/i.test(first) && !existsSync(first)) {
    throw new UserError(`There is no command "${first}". Choose from: ${COMMAND_NAMES.join(", ")}.`)
  }
  throw new UserError(`"${extra}" is one argument too many. Usage: review-tui ${usageOf(command)}`)
}

function readFlags(given: readonly GivenFlag[], command: CommandName): Flags {
  const values: Record<string, unknown> = {}
  for (const token of given) {
    const name = flagsOf(command).find((known) => known === token.name)
    if (!name) throw new UserError(whyUnknown(token, command))
    values[name] = readValue(name, token, values[name])
  }
  const flags: Flags = values
  if (flags.json && flags.format && flags.format !== "json") {
    throw new UserError(`--json and --format ${flags.format} contradict each other. Give one of them.`)
  }
  const { noSarif }: CommandSpec = COMMANDS[command]
  if (noSarif && flags.format === "sarif") {
    throw new UserError(`SARIF cannot hold the result of ${command}. Use --format text, markdown or json.`)
  }
  return flags
}

function readValue(name: FlagName, { value, inlineValue }: GivenFlag, earlier: unknown): unknown {
  const flag: Flag<unknown> = FLAGS[name]
  const needs = `--${name} needs ${flag.needs}`
  if (!flag.placeholder && value === undefined) return true
  if (value === undefined || (!inlineValue && value.startsWith("--"))) throw new UserError(`${needs}.`)
  const read = flag.placeholder ? flag.read(value, earlier) : undefined
  if (read !== undefined) return read
  const near = flag.suggest?.(value)
  throw new UserError(`${needs}, not "${value}".${near ? ` Did you mean "${near}"?` : ""}`)
}

function whyUnknown({ name, rawName }: GivenFlag, command: CommandName): string {
  const owners = COMMAND_NAMES.filter((other) => flagsOf(other).some((flag) => flag === name))
  if (owners.length > 0) return `${rawName} does not go with ${command}. It is a flag of: ${owners.join(", ")}.`
  const near = rawName.startsWith("--") ? nearest(name, flagsOf(command)) : undefined
  return `There is no flag ${rawName}. ${near ? `Did you mean --${near}?` : `See "review-tui ${command} --help".`}`
}
