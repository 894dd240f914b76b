import { grammarOf } from "./grammars.ts"
import { accent, bold, dim, good, plain, type Style, secondary, special, warning } from "./style.ts"

export interface SyntaxToken {
  text: string
  style: Style
}

/**
 * The part of highlight.js that is used here. Its own types would bring the browser's globals into the whole project.
 */
interface Highlighter {
  getLanguage(name: string): unknown
  registerLanguage(name: string, grammar: unknown): void
  highlight(text: string, options: { language: string; ignoreIllegals: boolean }): { value: string }
}

const SCOPES: [RegExp, Style][] = [
  [/^(comment|quote|doctag)/, dim],
  [/^(keyword|meta|name|selector)/, special],
  [/^(string|regexp|code)/, good],
  [/^(number|literal|symbol|bullet)/, warning],
  [/^(type|built_in|title class)/, accent],
  [/^title/, secondary],
  [/^(section|strong)/, bold],
  [/^subst/, plain],
]

const ENTITIES: Record<string, string> = { "&amp;": "&", "&lt;": "<", "&gt;": ">", "&quot;": '"', "&#x27;": "'" }

/** Larger files are not highlighted, since that would delay the response to a key. */
const MAX_CHARACTERS = 100_000

/** Splits each line of a file into styled tokens. In a file of an unknown language, each line is one plain token. */
export function tokensOf(path: string, text: string): SyntaxToken[][] {
  const grammar = text.length <= MAX_CHARACTERS ? grammarOf(path) : undefined
  if (!grammar) return text.split("\n").map((line) => [{ text: line, style: plain }])
  const highlighter: Highlighter = require("highlight.js/lib/core")
  if (!highlighter.getLanguage(grammar.name)) highlighter.registerLanguage(grammar.name, grammar.load())
  return linesIn(highlighter.highlight(text, { language: grammar.name, ignoreIllegals: true }).value)
}

/** Parses the highlighter's HTML into lines of tokens. That HTML holds only escaped text in nested spans. */
function linesIn(html: string): SyntaxToken[][] {
  const lines: SyntaxToken[][] = [[]]
  const styles: Style[] = []
  for (const [piece, scope] of html.matchAll(/<span class="(?:hljs-)?([^"]*)">|<\/span>|\n|[^<\n]+/g)) {
    const style = styles.at(-1) ?? plain
    if (scope !== undefined) styles.push(SCOPES.find(([form]) => form.test(scope))?.[1] ?? style)
    else if (piece === "</span>") styles.pop()
    else if (piece === "\n") lines.push([])
    else lines.at(-1)?.push({ text: piece.replace(/&[#\w]+;/g, (entity) => ENTITIES[entity] ?? entity), style })
  }
  return lines
}
