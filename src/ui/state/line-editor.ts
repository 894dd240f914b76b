import { printable } from "../../engine/base/text/printable.ts"

/** A line that is being typed, as the text before and after its cursor. */
export interface InputLine {
  before: string
  after: string
}

const graphemes = new Intl.Segmenter()

export function firstCharacter(text: string): string {
  return graphemes.segment(text).containing(0)?.segment ?? ""
}

function lastCharacter(text: string): string {
  return graphemes.segment(text).containing(text.length - 1)?.segment ?? ""
}

export function charactersOf(text: string): string[] {
  return [...graphemes.segment(text)].map(({ segment }) => segment)
}

export function lineText({ before, after }: InputLine): string {
  return before + after
}

function moveTo(line: InputLine, offset: number): InputLine {
  const text = lineText(line)
  return { before: text.slice(0, offset), after: text.slice(offset) }
}

function wordStart({ before }: InputLine): number {
  return before.trimEnd().lastIndexOf(" ") + 1
}

const home = (line: InputLine): InputLine => moveTo(line, 0)
const end = (line: InputLine): InputLine => moveTo(line, lineText(line).length)
const left = (line: InputLine): InputLine => moveTo(line, line.before.length - lastCharacter(line.before).length)
const right = (line: InputLine): InputLine => moveTo(line, line.before.length + firstCharacter(line.after).length)
const wordLeft = (line: InputLine): InputLine => moveTo(line, wordStart(line))
const wordRight = (line: InputLine): InputLine =>
  moveTo(line, line.before.length + (/^\s*\S*/.exec(line.after)?.[0].length ?? 0))
const eraseBack = (move: typeof left) => (line: InputLine) => ({ before: move(line).before, after: line.after })
const eraseOn = (move: typeof left) => (line: InputLine) => ({ before: line.before, after: move(line).after })

const EDITS = new Map<string, (line: InputLine) => InputLine>([
  ["home", home],
  ["ctrl-a", home],
  ["end", end],
  ["ctrl-e", end],
  ["left", left],
  ["ctrl-b", left],
  ["right", right],
  ["ctrl-f", right],
  ["alt-b", wordLeft],
  ["alt-f", wordRight],
  ["backspace", eraseBack(left)],
  ["ctrl-w", eraseBack(wordLeft)],
  ["ctrl-u", eraseBack(home)],
  ["delete", eraseOn(right)],
  ["ctrl-d", eraseOn(right)],
  ["ctrl-k", eraseOn(end)],
])

export function insert(line: InputLine, text: string): InputLine {
  return { before: line.before + printable(text.replace(/\r\n?|[\n\t]/g, " ")), after: line.after }
}

/** Applies a key press to a line. `key` is one character or the name of a key. */
export function editLine(line: InputLine, key: string): InputLine {
  const edit = EDITS.get(key)
  if (edit) return edit(line)
  if (key === "space") return insert(line, " ")
  return key === firstCharacter(key) ? insert(line, key) : line
}
