import type { Report } from "../../schema/findings.ts"
import { bare } from "./terms.ts"

/** What a report says beyond its title: its `problem`, and the `detail` of its scenario and fix. */
export type ReportBody = { problem: string; detail: string }

type Sentence = { text: string; key: string; inProblem: boolean }

const SENTENCE_END = /(?<=[.!?])\s+|(?<=[。！？\n])/u

/** Identifies the answer that a report came from. The reports of one answer are meant to be distinct problems. */
export function answerOf(report: Report): string {
  return `${report.round} ${report.reviewer}`
}

/**
 * Each report with its body, less the sentences found word for word under another title. A problem's opening is
 * the claim itself, so it goes only when a single answer reuses it.
 */
export function withoutBoilerplate(reports: readonly Report[]): { report: Report; body: ReportBody }[] {
  const read = reports.map((report) => ({ report, sentences: sentencesOf(report) }))
  const titles = new Map<string, string>()
  const stock = new Set<string>()
  for (const { report, sentences } of read) {
    for (const [at, { key }] of sentences.entries()) {
      const use = at === 0 ? `${answerOf(report)} ${key}` : key
      if ((titles.get(use) ?? report.title) !== report.title) stock.add(key)
      titles.set(use, report.title)
    }
  }
  return read.map(({ report, sentences }) => {
    const own = (inProblem: boolean): string =>
      sentences.flatMap((one) => (one.inProblem === inProblem && !stock.has(one.key) ? [one.text] : [])).join(" ")
    return { report, body: { problem: own(true), detail: own(false) } }
  })
}

/** Each sentence once, the problem's first. */
function sentencesOf({ problem, scenario, fix }: Report): Sentence[] {
  const sentences = new Map<string, Sentence>()
  for (const [at, field] of [problem, scenario, fix].entries()) {
    for (const text of field.split(SENTENCE_END)) {
      const key = bare(text)
      if (!sentences.has(key)) sentences.set(key, { text, key, inProblem: at === 0 })
    }
  }
  return [...sentences.values()]
}
