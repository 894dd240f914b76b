import { coveredBy, type EarlierReviews, earlierReviews } from "../engine/runtime/earlier-reviews.ts"
import { openTarget } from "../engine/runtime/open-target.ts"
import type { Run } from "../engine/schema/state.ts"
import type { DiffRef } from "../engine/schema/target.ts"
import type { Store } from "../engine/storage/store.ts"
import { note } from "../report/output.ts"

/** Narrows a review to the files that changed since the branch's last one. If nothing did, it gives that run instead. */
export async function sinceLastReview(
  store: Store,
  whole: DiffRef,
): Promise<{ target: DiffRef; earlier?: EarlierReviews } | { same: Run }> {
  const earlier = earlierReviews(store, whole)
  const { runs, reviewed } = earlier
  const [last] = runs
  if (!last || Object.keys(reviewed).length === 0) {
    note("This branch has no finished review yet, so the whole change is reviewed.")
    return { target: whole, earlier }
  }
  const now = coveredBy(await (await openTarget(store.root, whole, [store.home])).read(), whole)
  if ([...now].some(([path, hash]) => reviewed[path] !== hash)) {
    return { target: { ...whole, since: { run: last.id, reviewed } }, earlier }
  }
  if (runs.length === 1 && now.size === Object.keys(reviewed).length && isSameRange(last, whole)) {
    note(`Nothing has changed since run ${last.id}, so that run is resumed.`)
    return { same: last }
  }
  if (now.size > 0) note("No file is new to the reviewers, but the change as a whole is, so all of it is reviewed.")
  return { target: whole, earlier }
}

function isSameRange({ target }: Run, ref: DiffRef): boolean {
  const range = ({ base, head, plan, filter }: DiffRef): unknown[] => [base, head, plan, filter]
  return target.kind === "diff" && Bun.deepEquals(range(target), range(ref))
}
