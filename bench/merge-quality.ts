/** Scores the merge on labelled findings: `bun bench/merge-quality.ts PATH`. docs/merge.md gives the method. */
import { z } from "zod"
import { THRESHOLDS, type Thresholds } from "../src/engine/findings/merge/affinity.ts"
import { cluster } from "../src/engine/findings/merge/cluster.ts"
import type { Report } from "../src/engine/schema/findings.ts"
import { report } from "../test/engine/findings/merge/report.ts"
import { type Review, readReviews, replay } from "./recorded-reviews.ts"

const Finding = z.object({ tool: z.string(), text: z.string(), issue: z.string().nullable() })
type Finding = z.infer<typeof Finding>
const Data = z.object({ prs: z.array(z.object({ findings: z.array(Finding) })) })

/** Whether a pair is one issue, and whether it was joined. */
type Pair = { same: boolean; joined: boolean }

const STEP = 0.02
const SMALL_ROUNDS_EACH = 50

function asReport({ tool, text }: Finding): Report {
  return report({ reviewer: tool, title: text.slice(0, 80), problem: text })
}

function pairs(scored: { issue: unknown; group: unknown }[]): Pair[] {
  return scored.flatMap((a, at) =>
    scored.slice(0, at).map((b) => ({ same: a.issue === b.issue, joined: a.group === b.group })),
  )
}

function findingPairs(findings: Finding[], thresholds: Thresholds): Pair[] {
  const groups = cluster([], findings.map(asReport), { thresholds })
  return pairs(findings.flatMap(({ issue }, at) => (issue ? [{ issue, group: groups[at] }] : [])))
}

function reviewPairs(review: Review, thresholds: Thresholds): Pair[] {
  const rows = replay(review, thresholds)
  return pairs(rows.flatMap((row, group) => row.map((one) => ({ issue: review.defects.get(one), group }))))
}

function steps(from: number, to: number): number[] {
  return Array.from({ length: Math.round((to - from) / STEP) + 1 }, (_, at) => from + at * STEP)
}

function score(all: Pair[]): { precision: number; recall: number; f1: number } {
  const right = all.filter((pair) => pair.same && pair.joined).length
  const joined = all.filter((pair) => pair.joined).length
  const same = all.filter((pair) => pair.same).length
  return { precision: right / joined, recall: right / same, f1: (2 * right) / (joined + same) }
}

/** Scores each case with the thresholds that do best on all the others. Of those that tie, it takes the middle one. */
function crossValidated<T>(cases: T[], grid: Thresholds[], judge: (one: T, thresholds: Thresholds) => Pair[]): Pair[] {
  const trials = grid.map((thresholds) => cases.map((one) => judge(one, thresholds)))
  return cases.flatMap((_, held) => {
    const scores = trials.map((trial) => score(trial.toSpliced(held, 1).flat()).f1 || 0)
    const best = trials.filter((_, at) => scores[at] === Math.max(...scores))
    return best[best.length >> 1]?.[held] ?? []
  })
}

function print(results: Record<string, Pair[]>): void {
  for (const [name, all] of Object.entries(results)) {
    const { precision, recall, f1 } = score(all)
    console.log(`${name}: precision ${precision.toFixed(3)}, recall ${recall.toFixed(3)}, F1 ${f1.toFixed(3)}`)
  }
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

async function scoreFindings(file: string): Promise<void> {
  const prs = Data.parse(await Bun.file(file).json()).prs.map(({ findings }) => findings)
  const grid = steps(0, 0.2).map((brief) => ({ ...THRESHOLDS, brief }))
  print({
    "whole pull requests": prs.flatMap((findings) => findingPairs(findings, THRESHOLDS)),
    "cross-validated": crossValidated(prs, grid, findingPairs),
    "rounds of 2 to 6": prs.flatMap(smallRounds).flatMap((findings) => findingPairs(findings, THRESHOLDS)),
  })
  for (const count of [50, 500, 5000]) console.log(`${count} reports: ${milliseconds(prs.flat(), count)} ms`)
  const copied = prs.flat().slice(0, 1)
  for (const count of [500, 5000]) console.log(`${count} copies of one: ${milliseconds(copied, count)} ms`)
}

async function scoreReviews(folder: string): Promise<void> {
  const reviews = await readReviews(folder)
  const all = (thresholds: Thresholds): Pair[] => reviews.flatMap((review) => reviewPairs(review, thresholds))
  const shifted = (by: number): Thresholds => ({
    ...THRESHOLDS,
    full: THRESHOLDS.full + by,
    sameClaim: THRESHOLDS.sameClaim + by,
  })
  print({
    "recorded reviews": all(THRESHOLDS),
    "cross-validated": crossValidated(reviews, steps(-0.3, 0.3).map(shifted), reviewPairs),
    ...Object.fromEntries(
      [-0.15, -0.1, -0.05, 0.05, 0.1, 0.15].map((by) => [`thresholds moved by ${by}`, all(shifted(by))]),
    ),
  })
}

const [path] = Bun.argv.slice(2)
if (!path) {
  console.error(
    "Name a folder of recorded reviews, or a JSON file of labelled findings. docs/merge.md gives the formats.",
  )
  process.exit(2)
}
await (path.endsWith(".json") ? scoreFindings(path) : scoreReviews(path))
