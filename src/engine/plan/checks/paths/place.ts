import { basename } from "node:path"
import type { Block } from "../../blocks.ts"
import { captionsOver, sharesWord, stanceOfCaption } from "./captions.ts"
import { DESCRIBES_NEW } from "./cues.ts"
import type { Stance } from "./mention.ts"
import { isTest, squashed } from "./spelling.ts"

/** A block, the one after it, and what introduces each block. */
export type Setting = { block: Block; next: Block | undefined; leads: ReadonlyMap<Block, Block> }

/** `gap` is the text before the path and `rest` the text after it, as far as its neighbours. */
type Place = { path: string; offset: number; gap: string; rest: string; isFirst: boolean }

const LABEL = /^[^\p{L}]{0,20}(?:[\p{L} ()]{1,30}[:：]|(?:files?|in|test)\b)?[^\p{L}]{0,8}$/iu
const LONGEST_ROW = 4000
const REACH = 240

/** For a path of which its sentence says nothing: its label, its description, its column, or what it stands under. */
export function stanceByPlace(
  { block, next, leads }: Setting,
  { path, offset, gap, rest, isFirst }: Place,
): Stance | undefined {
  const standsAlone = block.kind === "row" || block.kind === "heading" || (isFirst && LABEL.test(gap))
  if (!standsAlone) return isFirst && isDelivered(block, gap.slice(-REACH), path) ? "writes" : undefined
  const labelled = isFirst && block.kind !== "heading" ? stanceOfCaption(gap.slice(-REACH), path) : undefined
  if (labelled) return labelled
  if (descriptions(rest, next).some((text) => DESCRIBES_NEW.test(text) || addsNamesake(text, path))) return "writes"

  const header = block.kind === "row" && offset < LONGEST_ROW ? leads.get(block) : undefined
  const column = header?.text.split(" | ", 40)[block.text.slice(0, offset).split(" | ").length - 1]
  const captions = [...(column ? [column.slice(0, REACH)] : []), ...captionsOver(block, leads)]
  // Plans list the tests that they will write without saying that they are new.
  return (
    captions.map((caption) => stanceOfCaption(caption, path)).find(Boolean) ?? (isTest(path) ? "writes" : undefined)
  )
}

/** "T012 User model in src/user.py", "Add a parser in src/parser.ts": the file is called after what the step brings. */
function isDelivered(block: Block, gap: string, path: string): boolean {
  if (!/ in $/.test(gap)) return false
  const isAdding = /\badd\b/i.test(gap)
  if (!isAdding) return /^\[.\]\W+T\d/.test(block.text)
  return (
    isTest(path) ||
    sharesWord(gap.replaceAll("§", ""), basename(path)) ||
    (/^\[.\]\W+T\d/.test(block.text) && !/ to /.test(gap))
  )
}

function addsNamesake(description: string, path: string): boolean {
  const [, added] = /^[\s:：|—–-]*(?:新增|添加) ?(\w+)/.exec(description) ?? []
  return added !== undefined && squashed(added) === squashed(basename(path).split(".", 1)[0])
}

/** The rest of the line, and the line below or else the next paragraph. */
function descriptions(rest: string, next: Block | undefined): string[] {
  const lines = rest.slice(0, REACH).split("\n", 2)
  const isNextOwn = next?.kind === "paragraph" && lines.length === 1 && !next.text.slice(0, 40).includes("/")
  return isNextOwn ? [...lines, next.text.slice(0, REACH).replaceAll("*", "")] : lines
}
