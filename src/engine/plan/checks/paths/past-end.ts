import { count } from "../../../base/text/printable.ts"
import type { Document } from "../../../schema/target.ts"
import { parseBlocks } from "../../blocks.ts"
import { distinct, findingAt, hintAt, type Results } from "../finding.ts"
import type { Repository } from "../repository.ts"
import type { Resolved } from "./resolve.ts"
import { plainPath } from "./spelling.ts"

const ROUGH_SHARE = 1.1
const MOST_NAMESAKES = 8

export function linesPastEnd(mentions: Resolved[], documents: Document[], repository: Repository): Results {
  const results: Results = { findings: [], hints: [] }
  const lengths = new Map<string, number>()
  const lengthOf = (path: string): number => {
    const length = lengths.get(path) ?? lineCount(repository.textOf(path))
    lengths.set(path, length)
    return length
  }
  const codeLines = documents
    .flatMap(({ text }) => parseBlocks(text))
    .reduce((sum, { kind, line, endLine }) => sum + (kind === "code" ? endLine - line : 0), 0)
  const changed = new Map<string, Resolved>()

  for (const mention of mentions) {
    const { lines, matches, stance, path } = mention
    const [file] = matches
    if (file === undefined || matches.length > MOST_NAMESAKES) continue
    const earlier = changed.get(file)
    if (!earlier && (stance === "edits" || stance === "writes" || stance === "creates")) changed.set(file, mention)
    if (!lines || stance === "creates") continue
    // A bare name may mean a namesake in a package as well as the file at the root.
    const candidates = path.includes("/") ? matches : repository.tree.endingIn(path).slice(0, MOST_NAMESAKES)
    const length = Math.max(...[file, ...candidates].map(lengthOf))
    // Editors show an empty line after the last line end.
    if (lines.last <= (lines.isRough ? length * ROUGH_SHARE : length) + 1) continue

    const subject = plainPath(mention.written)
    const cited = lines.first === lines.last ? `line ${lines.first}` : `lines ${lines.first}-${lines.last}`
    const problem = `The plan cites ${cited} of ${file}, which has ${count(length, "line")}.`
    const mayHaveGrown = earlier !== undefined && earlier.line !== mention.line && lines.last <= length + codeLines
    if (mayHaveGrown || stance === "aside") results.hints.push(hintAt(mention, problem))
    else {
      const words = { title: `${subject} ends before line ${lines.last}`, problem, written: mention.written }
      const fix = "Cite the lines as they are now, or name the function instead."
      results.findings.push(findingAt("line-past-end", subject, mention, { ...words, fix }))
    }
  }
  return { ...results, findings: distinct(results.findings, ({ path, subject }) => `${path} ${subject}`) }
}

/** A file that cannot be read may have any length. */
function lineCount(text: string | undefined): number {
  if (text === undefined) return Number.POSITIVE_INFINITY
  return text === "" ? 0 : text.replace(/\n$/, "").split("\n").length
}
