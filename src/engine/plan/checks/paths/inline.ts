import { posix } from "node:path"
import { commandsIn, type ShellCommand } from "../shell.ts"
import type { Intent, Mention } from "./mention.ts"
import { type ParsedPath, parsePath } from "./parse.ts"

/** A path found in prose. `gap` is the text since the previous path, with other inline code replaced by `§`. */
export type InlinePath = ParsedPath & { form: Mention["form"]; offset: number; gap: string; intent?: Intent }

const UNSPACED = String.raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}ー]`
const WORD = String.raw`[[\p{L}\p{M}\p{N}_.\/\\@$~*\{\}<>\[+:#%=\-]--${UNSPACED}]`
const PIECE = new RegExp(
  String.raw`(?<!\x60)\x60+(?<code>[^\x60]+)\x60+|\]\((?<link>(?:[^\s\(\)]|\([^\s\(\)]{0,80}\)){1,400})\)|(?<word>(?:${WORD}|(?<=\/)\([\w\-]{1,40}\)(?=\/)|\](?=[\/.][\w\[])|(?<=\d)–(?=\d))+)`,
  "gv",
)
const UNREAD = /~~[^~]{1,400}~~|<\/?(?:code|tt|b|strong|em|summary)>/g
const SPACED_PATH = /^[\w.-]+\/[\p{L}\p{M}\w./ -]+\.\w{1,5}$/u

/** Finds the paths in a block of inline Markdown. `tail` is the text after the last one. */
export function pathsIn(source: string): { found: InlinePath[]; tail: string } {
  // Struck-through text and HTML tags are ignored. They are replaced by spaces, so that offsets stay the same.
  const text = source.replace(UNREAD, (unread) => unread.replace(/[^\n]/g, " "))
  const found: InlinePath[] = []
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

type PathWord = Omit<InlinePath, "offset" | "gap">

function inCode(code: string): PathWord[] {
  const isOneWord = !/\s/.test(code.replace(/(?<=\d,) (?=\d)/g, ""))
  if (isOneWord || (SPACED_PATH.test(code) && !/ -|\.\w+ /.test(code)))
    return formed(code.replace(/^@(?=\w.*\.\w+$)/, ""), "code")
  return commandsIn(code).flatMap(pathsOfCommand)
}

function inLink(target: string): PathWord[] {
  return formed(target.replace(/#(?!L\d).*/, ""), "link")
}

function inProse(word: string): PathWord[] {
  if (word.length > 400) return []
  const bare = word
    .replace(/^\[|[.:]+$/g, "")
    .replace(/^(\*{1,2}|_)(?![/.*_])(.+?):?\1$/, "$2")
    .replace(/^\*\*(?=\w)|(?<=\w):?\*\*$/, "")
  // Outside backticks a path needs an extension or a closing slash, or "and/or" would count as one.
  return formed(bare, "prose").filter(({ shape, path }) => shape !== "unclear" || /\.[a-z]{1,8}$/.test(path))
}

function formed(word: string, form: Mention["form"]): PathWord[] {
  const spelling = parsePath(form === "link" ? word.replaceAll("%20", " ") : word)
  return spelling ? [{ ...spelling, form }] : []
}

const OUTPUT = /^(?:>>?|-o|--out(?:put|file|-?dir)?)$/
// These programs are often given paths that do not exist, or that are not in the repository.
const TOLERANT = /^(?:echo|curl|docker|ls|rm|cd|git)$/

/** Finds the paths in a shell command. None counts as surely read or edited, since it may run in another folder. */
export function pathsOfCommand({ words, folder }: ShellCommand): (ParsedPath & { form: "command"; intent: Intent })[] {
  const [program = "", action = ""] = words
  const name = program === "git" && /^(?:mv|rm|diff)$/.test(action) ? action : program
  const intentAt = (index: number): Intent => {
    if (/^(?:touch|mkdir|tee)$/.test(name) || OUTPUT.test(words[index - 1] ?? "")) return "creates"
    if (/^(?:mv|cp|ln)$/.test(name) && index === words.length - 1) return "creates"
    return TOLERANT.test(name) || /^[/~$]/.test(folder ?? "") ? "aside" : "names"
  }
  return words.flatMap((word, index) => {
    const spelling = word.includes(" ") ? undefined : parsePath(word)
    if (!spelling) return []
    const path = folder && spelling.path.startsWith("../") ? posix.join(folder, spelling.path) : spelling.path
    return [{ ...spelling, path, form: "command", intent: intentAt(index) }]
  })
}
