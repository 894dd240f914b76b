import { commandsIn } from "../shell.ts"
import { pathsOfCommand } from "./commands.ts"
import type { Mention, Stance } from "./mention.ts"
import { type Spelling, spellingOf } from "./spelling.ts"

/** A path in running text. `gap` is the text since the path before it, with other code as `§`. */
export type Found = Spelling & { form: Mention["form"]; offset: number; gap: string; stance?: Stance }

const UNSPACED = String.raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}ー]`
const WORD = String.raw`[[\p{L}\p{M}\p{N}_.\/\\@$~*\{\}<>\[+:#%=\-]--${UNSPACED}]`
const PIECE = new RegExp(
  String.raw`(?<!\x60)\x60+(?<code>[^\x60]+)\x60+|\]\((?<link>(?:[^\s\(\)]|\([^\s\(\)]{0,80}\)){1,400})\)|(?<word>(?:${WORD}|(?<=\/)\([\w\-]{1,40}\)(?=\/)|\](?=[\/.][\w\[])|(?<=\d)–(?=\d))+)`,
  "gv",
)
const UNREAD = /~~[^~]{1,400}~~|<\/?(?:code|tt|b|strong|em|summary)>/g
const SPACED_PATH = /^[\w.-]+\/[\p{L}\p{M}\w./ -]+\.\w{1,5}$/u

/** The paths of a block of inline Markdown, and the text after the last. */
export function pathsIn(source: string): { found: Found[]; tail: string } {
  // Struck text is withdrawn, and a tag is no part of the path in it. Blanks keep the offsets.
  const text = source.replace(UNREAD, (unread) => unread.replace(/[^\n]/g, " "))
  const found: Found[] = []
  let gap = ""
  let done = 0
  for (const piece of text.matchAll(PIECE)) {
    const { code, link, word } = piece.groups ?? {}
    if (word !== undefined && !/[/\\]|\.\w/.test(word)) continue
    const paths = code !== undefined ? inCode(code.trim()) : link !== undefined ? inLink(link) : inProse(word ?? "")
    if (paths.length === 0 && word !== undefined) continue
    gap += text.slice(done, piece.index)
    done = piece.index + piece[0].length
    if (paths.length === 0 && code !== undefined) gap += "§"
    for (const path of paths) {
      found.push({ ...path, offset: piece.index, gap })
      gap = ""
    }
    if (word !== undefined) gap = /[.:]$/.exec(word.slice(-3).replaceAll("*", ""))?.[0] ?? ""
  }
  return { found, tail: gap + text.slice(done) }
}

type Path = Omit<Found, "offset" | "gap">

function inCode(code: string): Path[] {
  const isOneWord = !/\s/.test(code.replace(/(?<=\d,) (?=\d)/g, ""))
  if (isOneWord || (SPACED_PATH.test(code) && !/ -|\.\w+ /.test(code)))
    return formed(code.replace(/^@(?=\w.*\.\w+$)/, ""), "code")
  return commandsIn(code).flatMap(pathsOfCommand)
}

function inLink(target: string): Path[] {
  return formed(target.replace(/#(?!L\d).*/, ""), "link")
}

function inProse(word: string): Path[] {
  if (word.length > 400) return []
  const bare = word
    .replace(/^\[|[.:]+$/g, "")
    .replace(/^(\*{1,2}|_)(?![/.*_])(.+?):?\1$/, "$2")
    .replace(/^\*\*(?=\w)|(?<=\w):?\*\*$/, "")
  // Without backticks, "and/or" and "client/server" are far commoner than folders.
  return formed(bare, "prose").filter(({ shape, path }) => shape !== "unclear" || /\.[a-z]{1,8}$/.test(path))
}

function formed(word: string, form: Mention["form"]): Path[] {
  const spelling = spellingOf(form === "link" ? word.replaceAll("%20", " ") : word)
  return spelling ? [{ ...spelling, form }] : []
}
