import { grammarOf } from "./grammars.ts"
import { accent, bold, calm, dim, good, plain, type Style, special, warning } from "./style.ts"

export interface Token {
  text: string
  style: Style
}

/** The library's own types would bring the browser's globals into the whole project. */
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
  [/^title/, calm],
  [/^(section|strong)/, bold],
  [/^subst/, plain],
]

const ENTITIES: Record<string, string> = { "&amp;": "&", "&lt;": "<", "&gt;": ">", "&quot;": '"', "&#x27;": "'" }

/** Beyond this, colours would cost more than a key press may. */
const MOST_CHARACTERS = 100_000

/** The tokens of each line. A file of an unknown kind has one plain token a line. */
export function tokensOf(path: string, text: string): Token[][] {
  const grammar = text.length <= MOST_CHARACTERS ? grammarOf(path) : undefined
  if (!grammar) return text.split("\n").map((line) => [{ text: line, style: plain }])
  const highlighter: Highlighter = require("highlight.js/lib/core")
  if (!highlighter.getLanguage(grammar.name)) highlighter.registerLanguage(grammar.name, grammar.load())
  return linesIn(highlighter.highlight(text, { language: grammar.name, ignoreIllegals: true }).value)
}

/** The highlighter's output is escaped text in nested spans, and nothing else. */
function linesIn(html: string): Token[][] {
  const lines: Token[][] = [[]]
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
