import { type Block, headingsOver } from "../../plan/blocks.ts"

const LONGEST_CAPTION = 160

/** For each block, what introduces it: its table's first row, its parent item, or the paragraph before its list. */
export function introductions(blocks: readonly Block[]): Map<Block, Block> {
  const leads = new Map<Block, Block>()
  let open: Block[] = []
  for (const [index, block] of blocks.entries()) {
    const previous = blocks[index - 1]
    if (block.kind === "heading") open = []
    else if (block.kind === "row") {
      const isLater = previous?.kind === "row" && block.line - previous.line <= 2
      if (isLater) leads.set(block, leads.get(previous) ?? previous)
    } else {
      const depth = block.kind === "item" ? block.level : block.level + 1
      // Lists that lost their indentation still hang from the item that ends in a colon.
      const sibling =
        block.kind === "item" && open[depth]?.text.trimEnd().slice(-3).includes(":") ? open[depth] : undefined
      const lead = sibling && /^\[?`/.test(block.text) ? sibling : open.slice(0, depth).findLast(Boolean)
      if (lead) leads.set(block, lead)
      if (block.kind === "code" || (sibling && lead === sibling)) continue
      open.length = block.level
      open[block.level] = block
    }
  }
  return leads
}

/** The texts that stand over a block, nearest first, without code. The document's title is not among them. */
export function captionsOver(block: Block, leads: ReadonlyMap<Block, Block>): string[] {
  const lead = block.kind === "row" ? undefined : leads.get(block)
  const over = [lead, lead && leads.get(lead), ...sectionsOver(block)]
  return over.flatMap((caption) => (caption ? [captionOf(caption.text)] : []))
}

export function sectionsOver(block: Block): Block[] {
  return headingsOver(block).filter(({ level, section }) => level > 1 || section)
}

function captionOf(text: string): string {
  const lastLine =
    text
      .slice(-LONGEST_CAPTION * 2)
      .split("\n")
      .at(-1) ?? ""
  return lastLine
    .replace(/`[^`]*`|\]\([^)]*\)/g, "§")
    .replace(/[*_]/g, "")
    .slice(0, LONGEST_CAPTION)
}
