import { posix } from "node:path"
import type { Document } from "../../../schema/target.ts"
import type { Block } from "../../blocks.ts"
import { stanceOfNote } from "./intent.ts"
import type { Mention, Stance } from "./mention.ts"
import { isTest, spellingOf } from "./spelling.ts"

const BRANCH = /[├└]─|[|+`\\]-- /
const ENTRY = /^([\s│├└─┬|+`\\-]*)([^\s#←]+(?:(?<=,) [^\s#←]+)*)(.*)$/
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
    const entry = entryOf(text.slice(0, LONGEST_LINE))
    if (!entry) return []
    const { indent, names, note } = entry
    while ((parents.at(-1)?.indent ?? -1) >= indent) parents.pop()
    const { path: folder = "", isNew = false } = parents.at(-1) ?? {}
    const stance = stanceOfNote(note) ?? (isNew ? "creates" : stanceOfRemark(note))
    if (parents.length < DEEPEST)
      parents.push({ indent, path: posix.join(folder, names[0] ?? ""), isNew: stance === "creates" })
    return names.flatMap((name) => {
      const spelling = spellingOf(posix.join(folder, name))
      return spelling && !spelling.lines ? [{ ...spelling, written: name, line: block.line + index, stance }] : []
    })
  })
  // A diagram shows the layout to come, so an entry is taken to be there only where the new ones are marked.
  const marksNew = (block.text.match(NEW_MARK)?.length ?? 0) >= 2
  return entries.map((entry) => {
    const stance = entry.stance ?? (marksNew && !isTest(entry.path) ? "reads" : "writes")
    return { ...entry, document, form: "diagram", stance, unmarkedIn: entry.stance || marksNew ? undefined : block }
  })
}

/** `├── a.go, b.go  # note`, or `Modify: a.go`, whose label counts as its note. */
function entryOf(line: string): { indent: number; names: string[]; note: string } | undefined {
  const [, label, text = line] = LABELLED.exec(line) ?? []
  const [, lead = "", names = "", rest = ""] = ENTRY.exec(text) ?? []
  const note = label ? ` (${label}) ${rest}` : rest
  if (!/[\p{L}.]/u.test(names) || names.endsWith(":") || !(NOTE.test(note) || BRANCH.test(lead))) return undefined
  return { indent: lead.length, names: names.split(", "), note: note.trim() }
}

/** Beside a file, "add a queue" is a change to it, and "moved from" tells where it will come from. */
function stanceOfRemark(note: string): Stance | undefined {
  if (/^\W*(?:moved|renamed|extracted|copied|ported) from\b/i.test(note)) return "writes"
  return /^[#/←<— -]+(?:add\b|\+) ?\S/i.test(note) ? "names" : undefined
}
