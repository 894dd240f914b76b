import { PROVIDERS } from "../../backends/providers.ts"
import { PROGRAM_NAMES } from "../../config/programs.ts"
import { COMMAND_NAMES, COMMANDS, type CommandSpec, flagsOf } from "../commands.ts"
import { FLAGS, type FlagName, flagIn } from "../flags.ts"

/** What a shell offers for an operand or a flag's value. With none of these, the user types it freely. */
export interface Values {
  words?: readonly string[]
  paths?: "files" | "folders"
  /** A pipeline that prints further words, one to a line. It is valid in all three shells. */
  listing?: string
}

export interface CompletedFlag {
  name: string
  short?: string
  help: string
  /** A flag that takes no value has none. */
  values?: Values
}

export interface CompletedCommand {
  name: string
  summary: string
  flags: CompletedFlag[]
  /** A command that takes no operand has none. */
  operand?: Values
}

const RUN_IDS = `review-tui runs --json 2>/dev/null | grep -o '"run": *"[A-Za-z0-9_-]*"' | cut -d'"' -f4`
// A name that a shell would treat as code is left out, since the repository may be someone else's.
const GIT_REFS = "git for-each-ref --format='%(refname:short)' 2>/dev/null | grep -x '[A-Za-z0-9._/+-]*'"

/** The values for each word that a placeholder in the help may hold. */
const PLACEHOLDERS: Record<string, Values> = {
  PLAN: { paths: "files" },
  FILE: { paths: "files" },
  GLOB: { paths: "files" },
  DIR: { paths: "folders" },
  RUN: { paths: "files", listing: RUN_IDS },
  RANGE: { listing: GIT_REFS },
}

/** Reads a placeholder such as `[PLAN]` or `claude|codex`. Its lower-case words stand for themselves. */
function valuesOf(placeholder: string): Values {
  const parts = placeholder.match(/[\w-]+/g) ?? []
  const words = parts.filter((part) => /^[a-z]/.test(part))
  return Object.assign(words.length > 0 ? { words } : {}, ...parts.map((part) => PLACEHOLDERS[part]))
}

function completedFlag(name: FlagName, spec: CommandSpec): CompletedFlag {
  const { short, placeholder, help } = flagIn(spec, name)
  if (name === "backend") return { name, help, values: { words: [...PROVIDERS.keys(), ...PROGRAM_NAMES] } }
  return { name, short, help, values: placeholder ? valuesOf(placeholder) : undefined }
}

/** Every command with its flags, read from the same tables that the parser uses. */
export function completedCommands(): CompletedCommand[] {
  const commands = COMMAND_NAMES.map((name): CompletedCommand => {
    const spec: CommandSpec = COMMANDS[name]
    const flags = flagsOf(name).map((flag) => completedFlag(flag, spec))
    return { name, summary: spec.summary, flags, operand: spec.operand ? valuesOf(spec.operand) : undefined }
  })
  return [...commands, { name: "help", summary: "Show a command's help", flags: [], operand: { words: COMMAND_NAMES } }]
}

/** The flags whose next word is their value, and so is neither a command nor an operand. */
export const FLAGS_WITH_VALUES = Object.entries(FLAGS).flatMap(([name, flag]) => (flag.placeholder ? `--${name}` : []))
