import type { Document } from "../../schema/target.ts"
import type { CheckResults } from "./finding.ts"
import { mentionsIn } from "./paths/mentions.ts"
import { missingPaths } from "./paths/missing.ts"
import { linesPastEnd } from "./paths/past-end.ts"
import { inferFromSiblings, PlannedFiles } from "./paths/planned.ts"
import { matchPath, type PathMatch } from "./paths/resolve.ts"
import { Repository } from "./repository.ts"
import { requirementTraces } from "./requirements/traces.ts"
import { missingScripts } from "./scripts/missing.ts"
import { withoutSilenced } from "./silenced.ts"
import { duplicateTasks } from "./tasks/duplicates.ts"
import { taskOrder } from "./tasks/order.ts"

/** The checks' results. `named` holds the mentions that match exactly one file, with its path on disk as `file`. */
export type CheckedPlan = CheckResults & { named: (PathMatch & { file: string })[] }

/** Runs the built-in checks of a plan against the repository and the spec. Findings are in the order of the text. */
export async function checkPlan(root: string, documents: Document[], spec: Document[]): Promise<CheckedPlan> {
  const opening = Repository.open(root)
  const written = documents.flatMap(mentionsIn)
  const repository = await opening
  const mentions = inferFromSiblings(written.map((mention) => matchPath(mention, repository)))
  const planned = new PlannedFiles(mentions, documents, repository.tree)
  const results = [
    await missingPaths(mentions, planned, repository),
    linesPastEnd(mentions, documents, repository),
    missingScripts(documents, mentions, repository),
    taskOrder(documents),
    { findings: duplicateTasks(documents), hints: [] },
    requirementTraces(documents, spec),
  ]
  const all = { findings: results.flatMap(({ findings }) => findings), hints: results.flatMap(({ hints }) => hints) }
  const { findings, hints } = withoutSilenced(all, documents)
  type Placed = { path: string; line: number | null }
  const rank = ({ path }: Placed): number => documents.findIndex((document) => document.path === path)
  const inOrder = (a: Placed, b: Placed): number => rank(a) - rank(b) || (a.line ?? 2 ** 31) - (b.line ?? 2 ** 31)
  return {
    findings: findings.sort(inOrder),
    hints: hints.sort(inOrder),
    named: mentions.flatMap((mention) => {
      const file = mention.matches.length === 1 ? repository.tree.stored(mention.matches[0] ?? "") : undefined
      return file === undefined ? [] : [{ ...mention, file }]
    }),
  }
}
