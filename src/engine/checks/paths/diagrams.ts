import { posix } from "node:path"
import type { Block } from "../../plan/blocks.ts"
import type { Document } from "../../run/target.ts"
import type { Mention, Stance } from "./mention.ts"
import { spellingOf } from "./spelling.ts"
import { stanceOfNote } from "./stance.ts"

const BRANCH = /[├└]─|[|+`\\]-- /
const ENTRY = /^([\s│├└─┬|+`\\-]*)([^\s#←]+)(.*)$/
const PLAIN = /^(?:|text|txt|plain(?:text)?|tree)$/i
const NOTE = /^\s*(?:$|#|\/\/|←|<-|[—–([]|--? )|^\s{2}/
const LONGEST_LINE = 400
const DEEPEST = 32

type Parent = { indent: number; path: string; isNew: boolean }

/** The entries of a drawn tree or an indented list of files, each with the folders above it. */
export function diagramMentions(document: Document, block: Block): Mention[] {
  const isDrawn = BRANCH.test(block.text)
  if (!isDrawn && !PLAIN.test(block.marker)) return []
  const parents: Parent[] = []
  const entries = block.text.split("\n").flatMap((text, index) => {
    const [, lead = "", name = "", note = ""] = ENTRY.exec(text.slice(0, LONGEST_LINE)) ?? []
    if (!/[\p{L}.]/u.test(name) || name.endsWith(":") || !(NOTE.test(note) || BRANCH.test(lead))) return []
    while ((parents.at(-1)?.indent ?? -1) >= lead.length) parents.pop()
    const parent = parents.at(-1)
    const path = posix.join(parent?.path ?? "", name)
    const stance = stanceOfNote(note.trim()) ?? (parent?.isNew ? "creates" : undefined)
    if (parents.length < DEEPEST) parents.push({ indent: lead.length, path, isNew: stance === "creates" })
    const spelling = spellingOf(path)
    return spelling && !spelling.lines ? [{ ...spelling, written: name, line: block.line + index, stance }] : []
  })
  // A diagram that marks nothing as new shows the layout to come.
  const unmarked: Stance = entries.some(({ stance }) => stance === "creates") ? "aside" : "writes"
  return entries.map((entry) => ({ ...entry, document, form: "diagram", stance: entry.stance ?? unmarked }))
}
