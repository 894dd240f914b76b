import { printable } from "../../engine/base/text/printable.ts"

/** A line being typed, on either side of its cursor. */
export interface Line {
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

export function textOf({ before, after }: Line): string {
  return before + after
}

function moveTo(line: Line, offset: number): Line {
  const text = textOf(line)
  return { before: text.slice(0, offset), after: text.slice(offset) }
}

function wordStart({ before }: Line): number {
  return before.trimEnd().lastIndexOf(" ") + 1
}

const home = (line: Line): Line => moveTo(line, 0)
const end = (line: Line): Line => moveTo(line, textOf(line).length)
const left = (line: Line): Line => moveTo(line, line.before.length - lastCharacter(line.before).length)
const right = (line: Line): Line => moveTo(line, line.before.length + firstCharacter(line.after).length)
const wordLeft = (line: Line): Line => moveTo(line, wordStart(line))
const wordRight = (line: Line): Line => moveTo(line, line.before.length + (/^\s*\S*/.exec(line.after)?.[0].length ?? 0))
const eraseBack = (move: typeof left) => (line: Line) => ({ before: move(line).before, after: line.after })
const eraseOn = (move: typeof left) => (line: Line) => ({ before: line.before, after: move(line).after })

const EDITS = new Map<string, (line: Line) => Line>([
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

export function insert(line: Line, text: string): Line {
  return { before: line.before + printable(text.replace(/\r\n?|[\n\t]/g, " ")), after: line.after }
}

/** `key` is one character or the name of a key. */
export function editLine(line: Line, key: string): Line {
  const edit = EDITS.get(key)
  if (edit) return edit(line)
  if (key === "space") return insert(line, " ")
  return key === firstCharacter(key) ? insert(line, key) : line
}
