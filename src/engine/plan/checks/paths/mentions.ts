import type { Document } from "../../../schema/target.ts"
import { type MarkdownBlock, parseBlocks } from "../../blocks.ts"
import { commandsIn, shellLines } from "../shell.ts"
import { introductions } from "./captions.ts"
import { diagramMentions } from "./diagrams.ts"
import { pathsOfCommand } from "./inline.ts"
import { intentOfNote } from "./intent.ts"
import type { Mention } from "./mention.ts"
import { parsePath } from "./parse.ts"
import { proseMentions } from "./prose.ts"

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

/** Finds the paths in front matter, reading values as sentences. Lists like `files_modified` may hold new files. */
function frontMatterMentions(document: Document, block: MarkdownBlock): Mention[] {
  return block.text.split("\n").flatMap((line, index) => {
    const text = line.replace(/^[ -]*(?:content|overview|description): "?/, "")
    const context = { block: { ...block, text, line: block.line + index }, next: undefined, leads: new Map() }
    const mentions = proseMentions(document, context)
    if (!/^ *- \S+$|^[ -]*(?:files\w*|path): /.test(line)) return mentions
    return mentions.map((mention): Mention => ({ ...mention, intent: "writes", isInferred: true }))
  })
}

/** Finds the paths in a code block's diagrams, commands and opening file-name comment. Other code is ignored. */
function codeMentions(document: Document, block: MarkdownBlock): Mention[] {
  const commands = shellLines(block).flatMap(({ text, line }) =>
    commandsIn(text)
      .flatMap(pathsOfCommand)
      .map((path) => ({ ...path, document, line })),
  )
  const skipped = block.text.startsWith("\n") ? 1 : 0
  const [, name = "", note = ""] = FILE_COMMENT.exec(block.text.slice(skipped, 400)) ?? []
  const spelling = parsePath(name)
  const intent = intentOfNote(note) ?? "writes"
  const opening: Mention[] = spelling
    ? [{ ...spelling, document, line: block.line + skipped, form: "comment", intent }]
    : []
  return [...opening, ...commands, ...diagramMentions(document, block)]
}
