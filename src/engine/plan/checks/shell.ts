import type { MarkdownBlock } from "../blocks.ts"

const SHELLS = /^(?:(?:ba|z|fi)?sh|shell|console|shell-?session|terminal|powershell|pwsh|ps1|cmd|bat)(?![a-z])/i
const PROGRAM =
  /^(?:(?:\.{1,2}\/)[\w./-]+|[\w.-]+\/[\w./-]+\.(?:sh|ps1)|npm|npx|pnpm|yarn|bunx?|deno|node|tsx|g?make|just|git|go|cargo|python3?|pytest|uv|poetry|ruby|bundle|php|dotnet|swift|lua|perl|mix|dart|flutter|julia|Rscript|pwsh|ts-node|rspec|phpunit|busted|bats|tsc|eslint|ruff|mypy|shellcheck|vitest|jest|(?:ba|z)?sh|source|cd|cat|ls|rm|mv|cp|ln|touch|mkdir|chmod|tee|echo|sed|grep|rg|curl|docker)$/
const PRELUDE = /^(?:[$>%]|[A-Z_][A-Z\d_]*=.*|sudo|time|env)$/
const WORD = /"[^"\n]*"|'[^'\n]*'|&&|\|\|?|[;()]|>>?|[^\s;|&()>]+/g
const LONGEST_LINE = 2000

/** One shell command. `words` starts with the program, and `folder` is where an earlier `cd` on the same line led. */
export type ShellCommand = { words: string[]; folder: string | undefined }

/** Splits a line into shell commands, and keeps those that run a well-known program. */
export function commandsIn(line: string): ShellCommand[] {
  const commands: ShellCommand[] = []
  let folder: string | undefined
  let words: string[] = []
  for (const word of [...(line.slice(0, LONGEST_LINE).match(WORD) ?? []), ";"]) {
    const isComment = word.startsWith("#")
    if (!isComment && !/^(?:&&|\|\|?|[;()])$/.test(word)) {
      if (words.length > 0 || !PRELUDE.test(word)) words.push(word.replace(/^(["'])(.*)\1$/, "$2"))
      continue
    }
    if (PROGRAM.test(words[0] ?? "")) commands.push({ words, folder })
    if (words[0] === "cd") folder = folder === undefined ? words[1] : `${folder}/${words[1]}`
    if (isComment) break
    words = []
  }
  return commands
}

/** The lines of a code block that may be commands, without the text of here-documents. */
export function shellLines(block: MarkdownBlock): { text: string; line: number }[] {
  if (block.kind !== "code" || !(block.marker === "" || SHELLS.test(block.marker))) return []
  let closer: string | undefined
  let head = ""
  return block.text.split("\n").flatMap((text, index) => {
    if (closer !== undefined) {
      if (text.trim().startsWith(closer)) closer = undefined
      return []
    }
    closer = /<<-? ?["']?([A-Z]+)/.exec(text)?.[1]
    // A continued line is read as more arguments to the same program.
    const whole = head + text.replace(/\\$/, "")
    head = text.endsWith("\\") ? `${whole.trim().split(/\s/, 1)[0]} ` : ""
    return [{ text: whole, line: block.line + index }]
  })
}
