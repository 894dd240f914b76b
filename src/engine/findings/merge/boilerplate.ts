import type { Report } from "../schema.ts"
import { bare } from "./terms.ts"

/** What a report says beyond its title: `problem` in its own right, `detail` from its scenario and fix. */
export type Body = { problem: string; detail: string }

const SENTENCE_END = /(?<=[.!?])\s+|(?<=[。！？\n])/u

/** Who reported, and when: the findings of one answer are meant to be distinct. */
export function answerOf(report: Report): string {
  return `${report.round} ${report.reviewer}`
}

/** Returns a reader of bodies that leaves out sentences a report repeats, and those that unlike reports share. */
export function withoutBoilerplate(reports: readonly Report[]): (report: Report) => Body {
  const stockProblems = sharedSentences(reports, (report) => report.problem, answerOf)
  const stockDetails = sharedSentences(reports, detailOf, () => "")
  return (report) => {
    const said = new Set<string>()
    const own = (text: string, stock: Set<string>): string =>
      text
        .split(SENTENCE_END)
        .filter((sentence) => {
          const key = bare(sentence)
          const fresh = !said.has(key) && !stock.has(key)
          said.add(key)
          return fresh
        })
        .join(" ")
    return { problem: own(report.problem, stockProblems), detail: own(detailOf(report), stockDetails) }
  }
}

function detailOf(report: Report): string {
  return `${report.scenario}\n${report.fix}`
}

/** Sentences found under two different titles within one scope. */
function sharedSentences(
  reports: readonly Report[],
  textOf: (report: Report) => string,
  scopeOf: (report: Report) => string,
): Set<string> {
  const titles = new Map<string, string>()
  const shared = new Set<string>()
  for (const report of reports) {
    for (const sentence of textOf(report).split(SENTENCE_END).map(bare)) {
      const key = `${scopeOf(report)} ${sentence}`
      if ((titles.get(key) ?? report.title) !== report.title) shared.add(sentence)
      titles.set(key, report.title)
    }
  }
  return shared
}
