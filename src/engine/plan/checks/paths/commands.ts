import { posix } from "node:path"
import type { Command } from "../shell.ts"
import type { Stance } from "./mention.ts"
import { type Spelling, spellingOf } from "./spelling.ts"

const OUTPUT = /^(?:>>?|-o|--out(?:put|file|-?dir)?)$/
// These are run on what may be absent, or elsewhere.
const TOLERANT = /^(?:echo|curl|docker|ls|rm|cd|git)$/

/** The paths among a command's words. A command may well run elsewhere, so it relies on none for sure. */
export function pathsOfCommand({ words, folder }: Command): (Spelling & { form: "command"; stance: Stance })[] {
  const [program = "", action = ""] = words
  const name = program === "git" && /^(?:mv|rm|diff)$/.test(action) ? action : program
  const stanceAt = (index: number): Stance => {
    if (/^(?:touch|mkdir|tee)$/.test(name) || OUTPUT.test(words[index - 1] ?? "")) return "creates"
    if (/^(?:mv|cp|ln)$/.test(name) && index === words.length - 1) return "creates"
    return TOLERANT.test(name) || /^[/~$]/.test(folder ?? "") ? "aside" : "names"
  }
  return words.flatMap((word, index) => {
    const spelling = word.includes(" ") ? undefined : spellingOf(word)
    if (!spelling) return []
    const path = folder && spelling.path.startsWith("../") ? posix.join(folder, spelling.path) : spelling.path
    return [{ ...spelling, path, form: "command", stance: stanceAt(index) }]
  })
}
