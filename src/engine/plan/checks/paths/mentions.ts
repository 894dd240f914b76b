import type { Document } from "../../../schema/target.ts"
import { type Block, parseBlocks } from "../../blocks.ts"
import { commandsIn, shellLines } from "../shell.ts"
import { introductions } from "./captions.ts"
import { pathsOfCommand } from "./commands.ts"
import { diagramMentions } from "./diagrams.ts"
import { stanceOfNote } from "./intent.ts"
import type { Mention } from "./mention.ts"
import { proseMentions } from "./prose.ts"
import { spellingOf } from "./spelling.ts"

const FILE_COMMENT = /^\s*(?:\/\/|#|--|\/\*|<!--) ?(?:file(?:name|path)?: ?)?(\S+)(.*)/i

/** Every path that a document names, in order. */
export function mentionsIn(document: Document): Mention[] {
  const blocks = parseBlocks(document.text)
  const leads = introductions(blocks)
  return blocks.flatMap((block, at) => {
    if (block.kind === "code") return codeMentions(document, block)
    if (block.kind !== "front-matter") return proseMentions(document, { block, next: blocks[at + 1], leads })
    return frontMatterMentions(document, block)
  })
}

/** Each value is read as a sentence. A list of paths, such as `files_modified`, holds the new files too. */
function frontMatterMentions(document: Document, block: Block): Mention[] {
  return block.text.split("\n").flatMap((line, index) => {
    const text = line.replace(/^[ -]*(?:content|overview|description): "?/, "")
    const setting = { block: { ...block, text, line: block.line + index }, next: undefined, leads: new Map() }
    const mentions = proseMentions(document, setting)
    if (!/^ *- \S+$|^[ -]*(?:files\w*|path): /.test(line)) return mentions
    return mentions.map((mention): Mention => ({ ...mention, stance: "writes", isInferred: true }))
  })
}

/** Code is read for diagrams, commands, and an opening comment that names its file. The rest may be anything. */
function codeMentions(document: Document, block: Block): Mention[] {
  const commands = shellLines(block).flatMap(({ text, line }) =>
    commandsIn(text)
      .flatMap(pathsOfCommand)
      .map((path) => ({ ...path, document, line })),
  )
  const skipped = block.text.startsWith("\n") ? 1 : 0
  const [, name = "", note = ""] = FILE_COMMENT.exec(block.text.slice(skipped, 400)) ?? []
  const spelling = spellingOf(name)
  const stance = stanceOfNote(note) ?? "writes"
  const opening: Mention[] = spelling
    ? [{ ...spelling, document, line: block.line + skipped, form: "comment", stance }]
    : []
  return [...opening, ...commands, ...diagramMentions(document, block)]
}
