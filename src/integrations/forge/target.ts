import { temporaryCheckout } from "../../engine/diff/checkout.ts"
import { committedEntries, pathOf, pathsOf } from "../../engine/diff/entries.ts"
import { plansIn } from "../../engine/plan/discover.ts"
import { MARKDOWN } from "../../engine/plan/folder.ts"
import { resolvePlan } from "../../engine/plan/resolve.ts"
import { pathFromRoot } from "../../engine/repo/root.ts"
import type { PlanRef, PullRef, TargetRef } from "../../engine/schema/target.ts"

/** Names what a pull request's review is about: its plans if it changes nothing else, and otherwise its diff. */
export async function targetOf(root: string, pull: PullRef, forkPoint: string): Promise<TargetRef> {
  const [plan, ...others] = await onlyPlans(root, forkPoint, pull.head)
  if (plan) return { ...plan, pull, others: others.map(({ path, spec }) => ({ path, spec })) }
  const { number, head } = pull
  const label = `pull request #${number}`
  return { kind: "diff", label, base: forkPoint, head, branch: null, tip: head, setAside: null, plan: null, pull }
}

/** Lists the plans that a change adds or edits. The list is empty if it touches anything but those and their specs. */
async function onlyPlans(root: string, base: string, head: string): Promise<PlanRef[]> {
  const entries = await committedEntries(root, base, head)
  if (entries.some(({ after }) => !after) || !pathsOf(entries).every((path) => MARKDOWN.test(path))) return []
  const { folder } = await temporaryCheckout(root, head, "")
  const changed = entries.map(pathOf)
  const touched = (await plansIn(folder))
    .map((documents) => documents.map((file) => pathFromRoot(folder, file)))
    .filter((documents) => documents.some((path) => changed.includes(path)))
  // A plan that cannot be read, such as an empty one, is left to the review of the diff.
  const plans = await Promise.all(
    touched.map(([main = ""]) => resolvePlan(main, { cwd: folder, root: folder, spec: null })),
  ).catch(() => [])
  const isCovered = (path: string): boolean =>
    touched.flat().includes(path) || plans.some(({ spec }) => spec !== null && `${path}/`.startsWith(`${spec}/`))
  return changed.every(isCovered) ? plans : []
}
