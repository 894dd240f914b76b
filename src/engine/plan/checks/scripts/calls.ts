import type { Document } from "../../../schema/target.ts"
import { type MarkdownBlock, parseBlocks } from "../../blocks.ts"
import type { Location } from "../finding.ts"
import { commandsIn, type ShellCommand, shellLines } from "../shell.ts"

export type Runner = "package" | "make" | "just"

/** A command that runs a script. `program` is how often its form runs an installed program (`pnpm vitest`). */
export type ScriptCall = Location & {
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
const PLACEHOLDER_NAME = /^(?:script|script-?name|name|target|command|foo|bar|x+)$/i
const IN_TEXT = /`([^`\n]+)`|\b(?:npm|pnpm|yarn) run [\w:-]*\w(?![\w:-]*[*<{])|(?<=\b[Rr]un:? )make [\w-]*\w/g

/** The package scripts, make targets and just recipes that a document runs. */
export function callsIn(document: Document): ScriptCall[] {
  return parseBlocks(document.text)
    .flatMap(commandLines)
    .flatMap(({ text, line }) => commandsIn(text).flatMap((command) => callsOf(command, { document, line })))
}

function commandLines(block: MarkdownBlock): { text: string; line: number }[] {
  // In a code block with no language, "make sure that…" is more likely prose than a command.
  if (block.kind === "code")
    return shellLines(block).filter(({ text }) => !/^\s*(?:make|just) (?:sure|an?|the|it)\b/.test(text))
  return block.text
    .split("\n")
    .flatMap((text, index) =>
      [...text.matchAll(IN_TEXT)].map(([all, code]) => ({ text: code ?? all, line: block.line + index })),
    )
}

function callsOf({ words: [program = "", ...words], folder: start }: ShellCommand, location: Location): ScriptCall[] {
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
  const call = (name: string | undefined, odds: ScriptCall["program"] = "never"): ScriptCall[] =>
    name !== undefined && NAME.test(name) && !PLACEHOLDER_NAME.test(name)
      ? [{ ...location, runner, name, folder, program: odds }]
      : []

  const [first = "", second] = operands
  if (runner !== "package") return runner === "make" ? operands.flatMap((name) => call(name)) : call(first)
  if (first === "run" || first === "run-script")
    return call(second, program === "bun" || program === "yarn" ? "seldom" : "never")
  if (program === "npm") return /^(?:test|start|stop)$/.test(first) ? call(first) : []
  return program === "bun" || OWN_COMMANDS.has(first) ? [] : call(first, "often")
}

const SCRIPT_KEY = /["']([\w:.-]{1,80})["']\s?:\s*["'.…]|\bscripts\.([\w:-]+)/g
const TARGET = /^[ +]{0,12}([\w.-]{1,80}):(?!=)/gm
const ADDS = /\b(?:add|creat|defin|introduc|new\b|renam|regist|expos|wire)|追加|作成|新增|添加|创建/i
const ADDED_THING =
  /\b(?:scripts?|targets?|recipes?|(?:new|following|these|npm|make) commands?|package\.json|makefile|justfile)\b|スクリプト|ターゲット|脚本|命令/i
const ADDS_CALL = /\b(?:add|create|define|introduce|new)\b:? (?:an? )?`(?:npm|pnpm|yarn|bun|make|just) /i

/** Collects script names that the plan may add: keys and targets in snippets, and words on lines about adding one. */
export function namesAddedBy(documents: Document[]): Set<string> {
  const names = documents.flatMap(({ text }) => {
    const snippets = parseBlocks(text).filter(({ kind }) => kind === "code")
    const definitions = [...text.matchAll(SCRIPT_KEY), ...snippets.flatMap((code) => [...code.text.matchAll(TARGET)])]
    const defined = definitions.map(([, name, member]) => name ?? member ?? "")
    let isUnderAdding = false
    const announced = text.split("\n").flatMap((line) => {
      const isAdding = (ADDS.test(line) && ADDED_THING.test(line.replace(/\bscripts\//g, ""))) || ADDS_CALL.test(line)
      const isListed = isUnderAdding && /^\s*[-*|] /.test(line)
      if (line.trim() !== "" && !isListed) isUnderAdding = isAdding && /^#|[:：]\W{0,3}$/.test(line)
      return isAdding || isListed ? (line.match(/\w[\w:.-]*/g) ?? []) : []
    })
    return [...defined, ...announced.map((word) => word.replace(/[:.]$/, ""))]
  })
  return new Set(names)
}
