import type { Document } from "../../../schema/target.ts"
import { type Block, parseBlocks } from "../../blocks.ts"
import type { Spot } from "../finding.ts"
import { type Command, commandsIn, shellLines } from "../shell.ts"

export type Runner = "package" | "make" | "just"

/** `program`: how often this way of calling runs an installed program instead, as `pnpm vitest` does. */
export type Call = Spot & {
  runner: Runner
  name: string
  folder: string | undefined
  program: "never" | "seldom" | "often"
}

const OWN_COMMANDS = new Set(
  `add approve-builds audit bin cache ci config create dedupe deploy dlx doctor env exec fetch global help i import info
  init install licenses link list login ls node outdated pack patch plugin prune publish rebuild remove rm root set setup
  store un uninstall unlink up update upgrade version view why workspaces`.split(/\s+/),
)
const FOLDER_FLAG = /^(?:-C|--prefix|--dir|--cwd|--directory)$/
const VALUE_FLAG = /^(?:--filter|-F|--workspace|workspace)$/
const OTHER_FILE = /^(?:--if-present|-f|--file|--justfile)$/
const NAME = /^\w(?:[\w:.-]*\w)?$/
const STAND_IN = /^(?:script|script-?name|name|target|command|foo|bar|x+)$/i
const IN_TEXT = /`([^`\n]+)`|\b(?:npm|pnpm|yarn) run [\w:-]*\w(?![\w:-]*[*<{])|(?<=\b[Rr]un:? )make [\w-]*\w/g

/** The package scripts, make targets and just recipes that a document runs. */
export function callsIn(document: Document): Call[] {
  return parseBlocks(document.text)
    .flatMap(commandLines)
    .flatMap(({ text, line }) => commandsIn(text).flatMap((command) => callsOf(command, { document, line })))
}

function commandLines(block: Block): { text: string; line: number }[] {
  // In a block with no language, "make sure that…" is likelier than a command.
  if (block.kind === "code")
    return shellLines(block).filter(({ text }) => !/^\s*(?:make|just) (?:sure|an?|the|it)\b/.test(text))
  return block.text
    .split("\n")
    .flatMap((text, index) =>
      [...text.matchAll(IN_TEXT)].map(([all, code]) => ({ text: code ?? all, line: block.line + index })),
    )
}

function callsOf({ words: [program = "", ...words], folder: start }: Command, spot: Spot): Call[] {
  const runner = /^g?make$/.test(program) ? "make" : program === "just" ? "just" : "package"
  if (runner === "package" && !/^(?:npm|pnpm|yarn|bun)$/.test(program)) return []
  let folder = start
  const operands: string[] = []
  for (let at = 0; at < words.length && !/^(?:--|\d?>>?)$/.test(words[at] ?? ""); at++) {
    const [word = "", value] = (words[at] ?? "").split("=")
    if (OTHER_FILE.test(word)) return []
    const isScoped =
      VALUE_FLAG.test(word) || (program !== "bun" && /^(?:-w|-r|-ws|--workspaces|--recursive)$/.test(word))
    if (FOLDER_FLAG.test(word)) folder = `${start ?? "."}/${value ?? words[++at]}`
    else if (isScoped) folder = undefined
    if (value === undefined && (VALUE_FLAG.test(word) || (word === "-w" && program === "npm"))) at++
    else if (value === undefined && !word.startsWith("-") && !/^\d+$/.test(word)) operands.push(word)
  }
  const call = (name: string | undefined, odds: Call["program"] = "never"): Call[] =>
    name !== undefined && NAME.test(name) && !STAND_IN.test(name)
      ? [{ ...spot, runner, name, folder, program: odds }]
      : []

  const [first = "", second] = operands
  if (runner !== "package") return runner === "make" ? operands.flatMap((name) => call(name)) : call(first)
  if (first === "run" || first === "run-script")
    return call(second, program === "bun" || program === "yarn" ? "seldom" : "never")
  if (program === "npm") return first === "test" ? call(first) : []
  return program === "bun" || OWN_COMMANDS.has(first) ? [] : call(first, "often")
}
