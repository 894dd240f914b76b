import { count } from "../../../base/text/printable.ts"
import type { Document } from "../../../schema/target.ts"
import { parseBlocks } from "../../blocks.ts"
import { type CheckResults, distinct, findingAt, hintAt } from "../finding.ts"
import type { Repository } from "../repository.ts"
import { plainPath } from "./parse.ts"
import type { PathMatch } from "./resolve.ts"

const ROUGH_SHARE = 1.1
const MOST_SAME_NAME = 8

/** Reports cited line numbers that lie past the end of their file. */
export function linesPastEnd(mentions: PathMatch[], documents: Document[], repository: Repository): CheckResults {
  const results: CheckResults = { findings: [], hints: [] }
  const lengths = new Map<string, number>()
  const lengthOf = (path: string): number => {
    const length = lengths.get(path) ?? lineCount(repository.textOf(path))
    lengths.set(path, length)
    return length
  }
  const codeLines = documents
    .flatMap(({ text }) => parseBlocks(text))
    .reduce((sum, { kind, line, endLine }) => sum + (kind === "code" ? endLine - line : 0), 0)
  const changed = new Map<string, PathMatch>()

  for (const mention of mentions) {
    const { lines, matches, intent, path } = mention
    const [file] = matches
    if (file === undefined || matches.length > MOST_SAME_NAME) continue
    const earlier = changed.get(file)
    if (!earlier && (intent === "edits" || intent === "writes" || intent === "creates")) changed.set(file, mention)
    if (!lines || intent === "creates") continue
    // A name without a folder may mean the file at the root or any other file of that name.
    const candidates = path.includes("/") ? matches : repository.tree.endingIn(path).slice(0, MOST_SAME_NAME)
    const length = Math.max(...[file, ...candidates].map(lengthOf))
    // One extra line is allowed, because editors show an empty line after the final newline.
    if (lines.last <= (lines.isRough ? length * ROUGH_SHARE : length) + 1) continue

    const subject = plainPath(mention.written)
    const cited = lines.first === lines.last ? `line ${lines.first}` : `lines ${lines.first}-${lines.last}`
    const problem = `The plan cites ${cited} of ${file}, which has ${count(length, "line")}.`
    const mayHaveGrown = earlier !== undefined && earlier.line !== mention.line && lines.last <= length + codeLines
    if (mayHaveGrown || intent === "aside") results.hints.push(hintAt(mention, problem))
    else {
      const words = { title: `${subject} ends before line ${lines.last}`, problem, written: mention.written }
      const fix = "Cite the lines as they are now, or name the function instead."
      results.findings.push(findingAt("line-past-end", subject, mention, { ...words, fix }))
    }
  }
  return { ...results, findings: distinct(results.findings, ({ path, subject }) => `${path} ${subject}`) }
}

/** Counts a file's lines. An unreadable file counts as endless, so that no citation of it is reported. */
function lineCount(text: string | undefined): number {
  if (text === undefined) return Number.POSITIVE_INFINITY
  return text === "" ? 0 : text.replace(/\n$/, "").split("\n").length
}
