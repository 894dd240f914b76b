import type { Document } from "../../schema/target.ts"
import type { CheckResults } from "./finding.ts"

const COMMENT = /<!--\s*review-tui:?[ -]ignore\b(.*?)-->/gi

/**
 * Takes out the findings that the plan silences with `<!-- review-tui: ignore -->`, which applies to its own line or,
 * standing alone, to the next line of text. A comment that names a finding's subject applies wherever that finding is.
 * Silenced findings become hints, so that a reviewer still weighs them.
 */
export function withoutSilenced({ findings, hints }: CheckResults, documents: readonly Document[]): CheckResults {
  const comments = documents.flatMap(commentsIn)
  const { kept = [], silenced = [] } = Object.groupBy(findings, ({ path, line, subject, rule }) => {
    const applies = (comment: Silencer): boolean =>
      comment.words.includes(subject) ||
      (comment.path === path && comment.line === line && comment.words.every((word) => word === rule))
    return comments.some(applies) ? "silenced" : "kept"
  })
  const notes = silenced.map(({ path, line, problem }) => ({ path, line, text: `${problem} The plan silences this.` }))
  return { findings: kept, hints: [...hints, ...notes] }
}

/** `words` are what follows "ignore", up to a `--` that begins the reason. */
type Silencer = { path: string; line: number; words: string[] }

function commentsIn({ path, text }: Document): Silencer[] {
  if (!/review-tui/i.test(text)) return []
  const lines = text.split("\n")
  return lines.flatMap((line, index) =>
    [...line.matchAll(COMMENT)].map(([comment, rest = ""]) => {
      const next = lines.findIndex((other, at) => at > index && other.trim() !== "")
      const words = rest.split(" -- ", 1)[0]?.match(/[^\s,`]+/g) ?? []
      return { path, line: 1 + (line.trim() === comment ? next : index), words }
    }),
  )
}
