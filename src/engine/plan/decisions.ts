import { lineStarts } from "../base/text/lines.ts"
import type { Splice } from "../schema/findings.ts"
import type { Document } from "../schema/target.ts"
import { type MarkdownBlock, parseBlocks, plainLine } from "./blocks.ts"

const DECISIONS =
  /^(?:[\d.]+ )?(?:(?:key |design |technical |architecture )*decisions(?: made)?|decision log|決定事項|设计决策|决策)[:：]?$/i

/** Builds the edit that lists the user's answers in the plan's Decisions section, which it adds if it is missing. */
export function decisionSplice(document: Document, decisions: { question: string; answer: string }[]): Splice {
  const { path, text } = document
  const insertion = (start: number, added: string): Splice => ({ path, start, old: "", new: added })
  if (decisions.length === 0) return insertion(text.length, "")

  const blocks = parseBlocks(text)
  const headings = blocks.filter(({ kind }) => kind === "heading")
  const list = (marker: string): string =>
    decisions.map(({ question, answer }) => `${marker} ${unwrapped(question)} Decided: ${unwrapped(answer)}`).join("\n")

  const heading = headings.find((block) => DECISIONS.test(plainLine(block.text)))
  if (!heading) {
    const gap = text === "" || text.endsWith("\n\n") ? "" : text.endsWith("\n") ? "\n" : "\n\n"
    return insertion(text.length, `${gap}${"#".repeat(sectionLevel(headings))} Decisions\n\n${list("-")}\n`)
  }

  // The answers go before any subsection, or they would read as part of it.
  const own = blocks.filter((block) => block.section === heading && block.kind !== "heading")
  const outer = own.findLast(({ kind, level }) => level === 0 || (kind === "item" && level === 1))
  const lastLine = outer?.scopeEnd ?? heading.endLine
  const start = (lineStarts(text)[lastLine] ?? text.length + 1) - 1
  const bullet = outer?.kind === "item" && outer.marker.length === 1 ? outer.marker : undefined
  const isTextNext = /^\n[^\n]/.test(text.slice(start, start + 2))
  return insertion(start, `${bullet ? "\n" : "\n\n"}${list(bullet ?? "-")}${isTextNext ? "\n" : ""}`)
}

function sectionLevel(headings: MarkdownBlock[]): number {
  return headings.filter(({ level }) => level === 1).length > 1 ? 1 : 2
}

function unwrapped(text: string): string {
  return text.replace(/\s+/g, " ").trim()
}
