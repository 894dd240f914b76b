import { lineAt } from "../../base/text/lines.ts"
import type { Document } from "../../schema/target.ts"
import { type MarkdownBlock, parseBlocks } from "../blocks.ts"
import type { Location } from "./finding.ts"

/** A block of prose, normalised for matching: no emphasis or backticks, and ASCII digits, colons and hyphens. */
export type ProsePassage = { document: Document; block: MarkdownBlock; text: string }

export function passagesOf(document: Document): ProsePassage[] {
  return parseBlocks(document.text)
    .filter(({ kind }) => kind !== "code")
    .map((block) => {
      const plain = block.text.normalize("NFKC").replace(/[*`]|(?<!\w)__?|__?(?!\w)/g, "")
      return { document, block, text: plain.replace(/[\u2010\u2011]/g, "-").replace(/[^\S\n]+/g, " ") }
    })
}

export function locationIn({ document, block, text }: ProsePassage, offset: number): Location {
  return { document, line: block.line + lineAt(text, offset) - 1 }
}

/** Whether an id belongs to another plan or spec, as in "spec 083 FR-12" or "Task 4 of the billing plan". */
export function isFromOtherPlan(text: string, start: number, end: number): boolean {
  const before = text.slice(Math.max(0, start - 40), start)
  return (
    /(?:\b(?:spec|feature|plan|rfc|adr|pr|issue|epic|story)[ -]?#?\d+[\w-]*|\b(?:previous|prior|earlier|other|parent|original) (?:plan|spec)|\w['’]s)[ ,:/(]*$/i.test(
      before,
    ) ||
    /^ ?\(?(?:of|in|from) (?:the |an? )?(?!this|spec\b(?![ -]?\d))(?:[\w./-]+ ){0,4}?(?:plan|spec|feature|epic|PR|[\w/-]+\.md)\b/i.test(
      text.slice(end, end + 80),
    )
  )
}
