import { printable } from "../../../engine/base/text/printable.ts"
import { bold, dim, good, italic, plain, type Style, secondary, strikethrough } from "../../text/style.ts"
import { parser } from "./blocks.ts"

const STYLES: Record<string, Style> = { strong: bold, em: italic, s: strikethrough, a: secondary }
/** Longer text is shown as it is written, since parsing it would delay a key. */
const MAX_CHARACTERS = 20_000

/**
 * Renders inline Markdown, and keeps its line ends. Links' addresses and HTML stay visible, because the user may be
 * approving this text, and an agent will read all of it.
 */
export function renderInline(source: string, base: Style = plain): string {
  if (source.length > MAX_CHARACTERS) return printable(source)
  const styles: Style[] = [base]
  const paint = (text: string, own = plain): string =>
    styles.reduceRight((inner, style) => style(inner), own(safe(text)))
  let address = ""
  let rendered = ""
  for (const token of parser().parseInline(source)) {
    const target = [token.attrGet("href") ?? token.attrGet("src"), token.attrGet("title")].filter(Boolean).join(" ")
    if (token.type === "link_open") address = token.markup === "autolink" ? "" : target
    if (token.type === "link_close" && address) rendered += dim(` (${safe(address)})`)
    if (token.nesting === 1) styles.push(STYLES[token.tag] ?? plain)
    else if (token.nesting === -1) styles.pop()
    else if (token.type.endsWith("break")) rendered += "\n"
    else if (token.type === "image") rendered += dim(safe(`[image: ${token.content}] (${target})`))
    else if (token.type === "code_inline") rendered += paint(token.content, good)
    else rendered += paint(token.content)
  }
  return rendered
}

/** Cleans text after parsing, since an HTML entity can stand for a control character or a line end. */
function safe(text: string): string {
  return printable(text).replaceAll("\n", " ")
}
