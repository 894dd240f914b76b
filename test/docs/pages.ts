// Reads the project's Markdown pages for the tests of the manual.
import { readFileSync } from "node:fs"
import { join } from "node:path"
import MarkdownIt from "markdown-it"
import { PROJECT } from "../support/cli.ts"

export const PAGES = ["*.md", "{docs,eval,examples}/*.md"]
  .flatMap((pattern) => [...new Bun.Glob(pattern).scanSync(PROJECT)])
  .sort()

const tokensOf = (page: string) => new MarkdownIt().parse(readFileSync(join(PROJECT, page), "utf8"), {})

/** The contents of a page's code blocks in one language. */
export function blocksOf(page: string, language: string): string[] {
  return tokensOf(page).flatMap(({ type, info, content }) => (type === "fence" && info === language ? [content] : []))
}

export function inlinesOf(page: string) {
  return tokensOf(page).flatMap(({ children }) => children ?? [])
}

/** The anchors that GitHub gives to a page's headings. */
export function anchorsOf(page: string): string[] {
  return tokensOf(page)
    .filter((_, index, tokens) => tokens[index - 1]?.type === "heading_open")
    .map(({ content }) => content.toLowerCase().replace(/[^\p{L}\p{N} _-]/gu, ""))
    .map((title) => title.replaceAll(" ", "-"))
}
