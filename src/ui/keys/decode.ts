import type { Key } from "ink"
import { charactersOf } from "../state/line-editor.ts"

const NAMED: [keyof Key, string][] = [
  ["upArrow", "up"],
  ["downArrow", "down"],
  ["leftArrow", "left"],
  ["rightArrow", "right"],
  ["pageUp", "pgup"],
  ["pageDown", "pgdn"],
  ["home", "home"],
  ["end", "end"],
  ["return", "enter"],
  ["escape", "esc"],
  ["backspace", "backspace"],
  ["delete", "delete"],
]

const CHARACTER_NAMES: Record<string, string> = {
  "\r": "enter",
  "\n": "ctrl-j",
  "\r\n": "enter",
  "\t": "tab",
  " ": "space",
}

/** Returns the names of the keys in one of Ink's input events. Keys that arrive together share an event. */
export function decodeKeys(input: string, key: Key): string[] {
  if (key.tab) return [key.shift ? "shift-tab" : "tab"]
  if (key.return && (key.meta || key.shift)) return ["ctrl-j"]
  const named = NAMED.find(([flag]) => key[flag])
  if (named) return [named[1]]
  if (key.ctrl) return [`ctrl-${input}`]
  if (key.meta) return [`alt-${input}`]
  return charactersOf(input).map(
    (character) =>
      CHARACTER_NAMES[character] ??
      (character < " " ? `ctrl-${String.fromCharCode(character.charCodeAt(0) + 96)}` : character),
  )
}
