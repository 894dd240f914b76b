import type { Document } from "../../schema/target.ts"
import type { Results } from "./finding.ts"
import { Made } from "./paths/made.ts"
import { mentionsIn } from "./paths/mentions.ts"
import { missingPaths } from "./paths/missing.ts"
import { linesPastEnd } from "./paths/past-end.ts"
import { type Resolved, resolved } from "./paths/resolve.ts"
import { settledByPeers } from "./paths/sibling-paths.ts"
import { Repository } from "./repository.ts"
import { requirementTraces } from "./requirements/traces.ts"
import { missingScripts } from "./scripts/missing.ts"
import { taskOrder } from "./tasks/order.ts"

/** `named` are the plan's mentions of one certain file, whose path on disk is `file`. */
export type Checked = Results & { named: (Resolved & { file: string })[] }

/** Holds a plan against the repository and its spec. Findings come in the order of the text. */
export async function checkPlan(root: string, documents: Document[], spec: Document[]): Promise<Checked> {
  const opening = Repository.open(root)
  const written = documents.flatMap(mentionsIn)
  const repository = await opening
  const mentions = settledByPeers(written.map((mention) => resolved(mention, repository)))
  const made = new Made(mentions, documents, repository.tree)
  const results = [
    await missingPaths(mentions, made, repository),
    linesPastEnd(mentions, documents, repository),
    missingScripts(documents, mentions, repository),
    taskOrder(documents),
    requirementTraces(documents, spec),
  ]
  type Placed = { path: string; line: number | null }
  const rank = ({ path }: Placed): number => documents.findIndex((document) => document.path === path)
  const inOrder = (a: Placed, b: Placed): number => rank(a) - rank(b) || (a.line ?? 2 ** 31) - (b.line ?? 2 ** 31)
  return {
    findings: results.flatMap(({ findings }) => findings).sort(inOrder),
    hints: results.flatMap(({ hints }) => hints).sort(inOrder),
    named: mentions.flatMap((mention) => {
      const file = mention.matches.length === 1 ? repository.tree.stored(mention.matches[0] ?? "") : undefined
      return file === undefined ? [] : [{ ...mention, file }]
    }),
  }
}
