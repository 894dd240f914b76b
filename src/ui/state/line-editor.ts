import { printable } from "../../engine/base/text/printable.ts"

/** A text that is being typed, as the parts before and after its cursor. It may hold several lines. */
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
  const text = before.trimEnd()
  return Math.max(...[" ", "\t", "\n"].map((space) => text.lastIndexOf(space))) + 1
}

/** Moves to the same column of the line in which `target` has its cursor, or to its end if it is shorter. */
function moveToLineOf(line: InputLine, target: InputLine): InputLine {
  const column = charactersOf(line.before.slice(home(line).before.length)).length
  const start = home(target).before.length
  const characters = charactersOf(end(target).before.slice(start))
  return moveTo(line, start + characters.slice(0, column).join("").length)
}

const home = (line: InputLine): InputLine => moveTo(line, line.before.lastIndexOf("\n") + 1)
const end = (line: InputLine): InputLine => moveTo(line, line.before.length + line.after.search(/\n|$/))
const left = (line: InputLine): InputLine => moveTo(line, line.before.length - lastCharacter(line.before).length)
const right = (line: InputLine): InputLine => moveTo(line, line.before.length + firstCharacter(line.after).length)
const wordLeft = (line: InputLine): InputLine => moveTo(line, wordStart(line))
const wordRight = (line: InputLine): InputLine =>
  moveTo(line, line.before.length + (/^\s*\S*/.exec(line.after)?.[0].length ?? 0))
const up = (line: InputLine): InputLine => moveToLineOf(line, left(home(line)))
const down = (line: InputLine): InputLine => moveToLineOf(line, right(end(line)))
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
  ["up", up],
  ["down", down],
  ["ctrl-j", (line) => insert(line, "\n")],
  ["alt-b", wordLeft],
  ["alt-f", wordRight],
  ["backspace", eraseBack(left)],
  ["ctrl-w", eraseBack(wordLeft)],
  ["ctrl-u", eraseBack(home)],
  ["delete", eraseOn(right)],
  ["ctrl-d", eraseOn(right)],
  ["ctrl-k", eraseOn(end)],
])

/** Inserts text at the cursor. Line ends and tabs are kept, and other control characters are removed. */
export function insert(line: InputLine, text: string): InputLine {
  const clean = Bun.stripANSI(text).replace(/\r\n?/g, "\n").split("\t").map(printable).join("\t")
  return { before: line.before + clean, after: line.after }
}

/** Applies a key press to a line. `key` is one character or the name of a key. */
export function editLine(line: InputLine, key: string): InputLine {
  const edit = EDITS.get(key)
  if (edit) return edit(line)
  if (key === "space") return insert(line, " ")
  return key === firstCharacter(key) ? insert(line, key) : line
}
