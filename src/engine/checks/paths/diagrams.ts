import { posix } from "node:path"
import type { Block } from "../../plan/blocks.ts"
import type { Document } from "../../run/target.ts"
import type { Mention } from "./mention.ts"
import { isTest, spellingOf } from "./spelling.ts"
import { stanceOfNote } from "./stance.ts"

const BRANCH = /[├└]─|[|+`\\]-- /
const ENTRY = /^([\s│├└─┬|+`\\-]*)([^\s#←]+)(.*)$/
const LABELLED =
  /^\s*(?:[-*] )?\[?(create|new|modify|update|edit|delete|新建|新規|修改|修正|変更|删除|削除)[:：\]]\s*(.+)/i
const PLAIN = /^(?:|text|txt|plain(?:text)?|tree)$/i
const NOTE = /^\s*(?:$|#|\/\/|←|<-|[—–([]|--? )|^\s{2}/
const NEW_MARK = /\bNEW\b|[(#[] ?[Nn]ew\b|新規|新增|新建/g
const LONGEST_LINE = 400
const DEEPEST = 32

type Parent = { indent: number; path: string; isNew: boolean }

/** The entries of a drawn tree or an indented list of files, each with the folders above it. */
export function diagramMentions(document: Document, block: Block): Mention[] {
  const isDrawn = BRANCH.test(block.text)
  if (!isDrawn && !PLAIN.test(block.marker)) return []
  const parents: Parent[] = []
  const entries = block.text.split("\n").flatMap((text, index) => {
    const [, label, labelled] = LABELLED.exec(text.slice(0, LONGEST_LINE)) ?? []
    const [, lead = "", name = "", rest = ""] = ENTRY.exec(labelled ?? text.slice(0, LONGEST_LINE)) ?? []
    const note = label ? ` (${label}) ${rest}` : rest
    if (!/[\p{L}.]/u.test(name) || name.endsWith(":") || !(NOTE.test(note) || BRANCH.test(lead))) return []
    while ((parents.at(-1)?.indent ?? -1) >= lead.length) parents.pop()
    const parent = parents.at(-1)
    const path = posix.join(parent?.path ?? "", name)
    const stance = stanceOfNote(note.trim()) ?? (parent?.isNew ? "creates" : undefined)
    if (parents.length < DEEPEST) parents.push({ indent: lead.length, path, isNew: stance === "creates" })
    const spelling = spellingOf(path)
    return spelling && !spelling.lines ? [{ ...spelling, written: name, line: block.line + index, stance }] : []
  })
  // A diagram shows the layout to come, so an entry is taken to be there only where the new ones are marked.
  const marksNew = (block.text.match(NEW_MARK)?.length ?? 0) >= 2
  return entries.map((entry) => {
    const stance = entry.stance ?? (marksNew && !isTest(entry.path) ? "reads" : "writes")
    return { ...entry, document, form: "diagram", stance, unmarkedIn: entry.stance || marksNew ? undefined : block }
  })
}
