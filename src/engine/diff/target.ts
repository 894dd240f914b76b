import { existsSync } from "node:fs"
import { join, resolve } from "node:path"
import { UserError } from "../base/errors.ts"
import { resolveInside } from "../repo/access.ts"
import { pathFromRoot } from "../repo/root.ts"
import { type Diff, NO_DIFF, PART_BYTES, WHY_OWN, WHY_SECRET } from "../schema/diff.ts"
import type { DiffRef, Document, Snapshot, Target } from "../schema/target.ts"
import { commitChanges, uncommittable } from "./commit.ts"
import { diffContext, diffExcerpt } from "./context.ts"
import { type DiffEntry, pathOf } from "./entries.ts"
import { isFiltered, WHY_UNFILTERED } from "./filters.ts"
import { fileAt, isOutsideDiff, removedAt } from "./lines.ts"
import { readRange, refuseOtherBranch, whyUnfixable } from "./range.ts"
import { refuseEdit } from "./refuse-edit.ts"
import { messagesBetween } from "./repository.ts"
import { diffDepth, whyEmpty } from "./size.ts"
import { snapshotOf } from "./snapshot.ts"

const TAKEN_BACK = "The edits have left no change to review"
const WAY_BACK = "If a fix did that and should not have, run `review-tui undo`."

const diffOf = ({ diff }: Snapshot): Diff => diff ?? NO_DIFF

/**
 * Creates the target for a code review. Files in `hidden` folders, such as the run logs, are left out of the change.
 * The conventions are read from the folder `rules`, or else from the version under review.
 */
export function diffTarget(
  root: string,
  ref: DiffRef,
  hidden: readonly string[] = [],
  partBytes = PART_BYTES,
  rules?: string,
): Target {
  let folder = root
  let hadFiles = false

  async function read(): Promise<Snapshot> {
    const [range, messages, plan] = await Promise.all([
      readRange(root, ref),
      messagesBetween(root, ref.base, ref.head ?? "HEAD"),
      planAt(root, ref.plan, ref.passedPlan),
    ])
    folder = range.folder
    const isHidden = (entry: DiffEntry): boolean => hidden.some((it) => join(root, pathOf(entry)).startsWith(`${it}/`))
    const entries = range.entries.filter((entry) => !isHidden(entry))
    return snapshotOf(root, { ...ref, head: range.head }, entries, { messages, ...plan, partBytes })
  }

  return {
    read,
    folder: () => folder,
    withheld: (snapshot) =>
      withheldPaths(diffOf(snapshot))
        .filter((path) => resolveInside(folder, path).ok)
        .map((path) => join(folder, path))
        .filter(existsSync),
    depth: async (snapshot) => diffDepth(diffOf(snapshot)),
    // An empty change is refused, because reviewers would find nothing and it would pass.
    async check(snapshot) {
      const why = whyEmpty(ref, diffOf(snapshot)) && whyEmpty(ref, diffOf(await read()))
      if (why)
        throw new UserError(hadFiles ? `${TAKEN_BACK} (${ref.label}), so there is nothing to pass. ${WAY_BACK}` : why)
      hadFiles = true
      return []
    },
    context: (snapshot, withheld = []) => diffContext(rules ?? folder, diffOf(snapshot), withheld),
    excerpt: (snapshot, focus) => diffExcerpt(diffOf(snapshot), focus),
    canonical: (path, snapshot) => canonical(root, folder, path, diffOf(snapshot)),
    textOf: (path, snapshot) =>
      [...snapshot.documents, ...diffOf(snapshot).plan].find((document) => document.path === path)?.text,
    refuseEdit: (path, snapshot) => refuseEdit(root, ref, path, diffOf(snapshot)),
    whyUnfixable: () => whyUnfixable(root, ref),
    isOutside: (path, line, snapshot) => isOutsideDiff(diffOf(snapshot), path, line),
    removedAt: (path, quote, snapshot) => removedAt(diffOf(snapshot), path, quote),
    async uncommittable(changes) {
      await refuseOtherBranch(root, ref)
      return uncommittable(root, changes)
    },
    async commit(changes, message) {
      await refuseOtherBranch(root, ref)
      return commitChanges(root, changes, message)
    },
  }
}

/** Lists the changed files that hold text on disk which agents must not see. */
function withheldPaths({ files, omitted }: Diff): string[] {
  const unseen = omitted.filter(({ why, withheld }) => withheld || [WHY_SECRET, WHY_OWN, WHY_UNFILTERED].includes(why))
  return [...unseen, ...files.filter(isFiltered)].map(({ path }) => path)
}

/** Converts a path as an agent spelled it to the path relative to the root that the diff uses. */
function canonical(root: string, folder: string, given: string, diff: Diff): string {
  if ([...diff.files, ...diff.plan].some(({ path }) => path === given)) return given
  const spelled = given.trim().replaceAll("\\", "/")
  const path = pathFromRoot(root, resolve(root, pathFromRoot(folder, resolve(folder, spelled))))
  // Models often add the `a/` or `b/` prefix that paths have in a patch.
  const bare = path.replace(/^[ab]\//, "")
  if (!existsSync(resolve(folder, path))) return fileAt(diff, path) || !fileAt(diff, bare) ? path : bare
  const real = resolveInside(folder, path)
  return real.ok ? real.relative : path
}

/** Reads the plan that a change is checked against, and its tasks. The plan reader is loaded only when needed. */
async function planAt(root: string, path: string | null, pinned?: Document[]): Promise<Pick<Diff, "plan" | "tasks">> {
  if (path === null) return { plan: [], tasks: [] }
  const [{ readPlan }, { outlineOf }] = await Promise.all([import("../plan/read.ts"), import("../plan/outline.ts")])
  const documents = pinned ?? (await readPlan(root, { kind: "plan", path, spec: null })).documents
  const { tasks } = outlineOf(documents)
  const hasIds = new Set(tasks.map(({ id }) => id).filter(Boolean)).size === tasks.length
  return {
    plan: documents,
    tasks: tasks.map(({ id, title, path, line }, at) => ({ id: hasIds ? id : `${at + 1}`, title, path, line })),
  }
}
