/** Scores the merge on labelled findings: `bun bench/merge-quality.ts FILE`. docs/merge.md gives the method. */
import { z } from "zod"
import { THRESHOLD } from "../src/engine/findings/merge/affinity.ts"
import { cluster } from "../src/engine/findings/merge/cluster.ts"
import type { Report } from "../src/engine/schema/findings.ts"
import { report } from "../test/engine/findings/merge/report.ts"

const Finding = z.object({ tool: z.string(), text: z.string(), issue: z.string().nullable() })
type Finding = z.infer<typeof Finding>
const Data = z.object({ prs: z.array(z.object({ findings: z.array(Finding) })) })

/** Whether a pair is one issue, and whether it was joined. */
type Pair = { same: boolean; joined: boolean }

const THRESHOLDS = Array.from({ length: 11 }, (_, step) => step * 0.02)
const SMALL_ROUNDS_EACH = 50

function asReport({ tool, text }: Finding): Report {
  return report({ reviewer: tool, title: text.slice(0, 80), problem: text })
}

function pairs(findings: Finding[], threshold: number): Pair[] {
  const groups = cluster([], findings.map(asReport), threshold)
  const scored = findings.flatMap(({ issue }, at) => (issue ? [{ issue, group: groups[at] }] : []))
  return scored.flatMap((a, at) =>
    scored.slice(0, at).map((b) => ({ same: a.issue === b.issue, joined: a.group === b.group })),
  )
}

function score(all: Pair[]): { precision: number; recall: number; f1: number } {
  const right = all.filter((pair) => pair.same && pair.joined).length
  const joined = all.filter((pair) => pair.joined).length
  const same = all.filter((pair) => pair.same).length
  return { precision: right / joined, recall: right / same, f1: (2 * right) / (joined + same) }
}

/** Each pull request is scored at the threshold that does best on all the others. */
function crossValidated(prs: Finding[][]): Pair[] {
  const trials = THRESHOLDS.map((threshold) => prs.map((findings) => pairs(findings, threshold)))
  return prs.flatMap((_, held) => {
    const f1 = (trial: Pair[][]): number => score(trial.toSpliced(held, 1).flat()).f1
    return trials.reduce((best, trial) => (f1(trial) > f1(best) ? trial : best))[held] ?? []
  })
}

function smallRounds(findings: Finding[]): Finding[][] {
  return Array.from({ length: SMALL_ROUNDS_EACH }, (_, seed) =>
    findings
      .filter(({ issue }) => issue)
      .sort((a, b) => Bun.hash.xxHash32(a.text, seed) - Bun.hash.xxHash32(b.text, seed))
      .slice(0, 2 + (seed % 5)),
  )
}

/** The median of five runs. Findings are reused in later rounds once they run out. */
function milliseconds(findings: Finding[], count: number): number {
  const reports = Array.from({ length: Math.ceil(count / findings.length) }, (_, round) =>
    findings.map((finding) => ({ ...asReport(finding), round })),
  )
    .flat()
    .slice(0, count)
  const times = Array.from({ length: 5 }, () => {
    const start = performance.now()
    cluster([], reports)
    return performance.now() - start
  })
  return Math.round(times.sort((a, b) => a - b)[2] ?? 0)
}

const [path] = Bun.argv.slice(2)
if (!path) {
  console.error('Name a JSON file of the form {"prs": [{"findings": [{"tool", "text", "issue"}]}]}.')
  process.exit(2)
}
const prs = Data.parse(await Bun.file(path).json()).prs.map(({ findings }) => findings)
const results = {
  "whole pull requests": prs.flatMap((findings) => pairs(findings, THRESHOLD)),
  "cross-validated": crossValidated(prs),
  "rounds of 2 to 6": prs.flatMap(smallRounds).flatMap((findings) => pairs(findings, THRESHOLD)),
}
for (const [name, all] of Object.entries(results)) {
  const { precision, recall, f1 } = score(all)
  console.log(`${name}: precision ${precision.toFixed(3)}, recall ${recall.toFixed(3)}, F1 ${f1.toFixed(3)}`)
}
for (const count of [50, 500, 5000]) console.log(`${count} reports: ${milliseconds(prs.flat(), count)} ms`)
const copied = prs.flat().slice(0, 1)
for (const count of [500, 5000]) console.log(`${count} copies of one: ${milliseconds(copied, count)} ms`)
