import type { Report } from "../../schema/findings.ts"
import { bare } from "./terms.ts"

/** What a report says beyond its title. */
export type ReportBody = Pick<Report, (typeof FIELDS)[number]>

type Sentence = { text: string; key: string; field: keyof ReportBody }

const FIELDS = ["problem", "scenario", "fix"] as const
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
    const own = (field: keyof ReportBody): string =>
      sentences.flatMap((one) => (one.field === field && !stock.has(one.key) ? [one.text] : [])).join(" ")
    return { report, body: { problem: own("problem"), scenario: own("scenario"), fix: own("fix") } }
  })
}

/** Each sentence once, the problem's first. */
function sentencesOf(report: Report): Sentence[] {
  const sentences = new Map<string, Sentence>()
  for (const field of FIELDS) {
    for (const text of report[field].split(SENTENCE_END)) {
      const key = bare(text)
      if (!sentences.has(key)) sentences.set(key, { text, key, field })
    }
  }
  return [...sentences.values()]
}
