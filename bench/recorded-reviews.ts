import { dirname, join } from "node:path"
import { z } from "zod"
import type { Thresholds } from "../src/engine/findings/merge/affinity.ts"
import { assignReports } from "../src/engine/findings/merge/assign.ts"
import type { PassageOf } from "../src/engine/findings/merge/profile.ts"
import { findPassage } from "../src/engine/findings/passage.ts"
import { Claim, type Report } from "../src/engine/schema/findings.ts"
import { report } from "../test/engine/findings/merge/report.ts"

const Recording = z.object({
  reports: z.array(Claim.extend({ reviewer: z.string(), round: z.number(), defect: z.number() })),
  fixes: z.array(z.array(z.object({ old: z.string(), new: z.string() }))),
})

/** A recorded review: each report with the number of its defect, and the plan as each round saw it. */
export type Review = { defects: Map<Report, number>; plans: string[] }

/** Reads the `review.json` and `plan.md` in each subfolder. Quotes and evidence are taken to hold. */
export function readReviews(folder: string): Promise<Review[]> {
  const paths = [...new Bun.Glob("*/review.json").scanSync({ cwd: folder, absolute: true })].sort()
  return Promise.all(paths.map(readReview))
}

async function readReview(path: string): Promise<Review> {
  const { reports, fixes } = Recording.parse(await Bun.file(path).json())
  const plans = [await Bun.file(join(dirname(path), "plan.md")).text()]
  for (const edits of fixes)
    plans.push(edits.reduce((text, edit) => text.replace(edit.old, () => edit.new), plans.at(-1) ?? ""))
  const defects = reports.map(({ defect, evidence, ...said }): [Report, number] => [
    report({ ...said, evidence: evidence.map((piece) => ({ ...piece, holds: true, line: null })) }),
    defect,
  ])
  return { defects: new Map(defects), plans }
}

/** Merges a review's reports round by round, and gives the rows. */
export function replay({ defects, plans }: Review, thresholds: Thresholds): Report[][] {
  let rows: Report[][] = []
  const inOrder = [...defects.keys()].sort((a, b) => a.round - b.round)
  for (const [round, raised] of Map.groupBy(inOrder, (one) => one.round)) {
    const passageOf: PassageOf = (one) => findPassage(one, plans[one.round - 1], plans[round - 1])
    const fixed = rows.map((reports) => ({ reports, dismissed: false }))
    const grown = new Map(rows.entries())
    for (const [one, group] of assignReports(fixed, raised, raised, { passageOf, thresholds })) {
      grown.set(group, [...(grown.get(group) ?? []), one])
    }
    rows = [...grown.values()]
  }
  return rows
}
