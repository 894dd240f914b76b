import { existsSync } from "node:fs"
import type { Workspace } from "../agents/workspace.ts"
import { UserError } from "../base/errors.ts"
import { partBytesFor } from "../diff/parts.ts"
import { readCustomReviewers } from "../repo/reviewers.ts"
import type { Backend } from "../schema/backend.ts"
import type { Run } from "../schema/state.ts"
import { type TargetRef, targetName } from "../schema/target.ts"
import { readRejections, rejectionsFile } from "../storage/rejections.ts"
import type { Store } from "../storage/store.ts"
import { openTarget } from "./open-target.ts"
import { rulesFolder } from "./rules-folder.ts"

/** Gives the store with the run's own root, which differs if the run works in a worktree. */
export function storeForRun(store: Store, { id, root, origin }: Run): Store {
  if (root === origin) return store
  if (!existsSync(root)) throw new UserError(`Run ${id} worked in ${root}, which is gone.`)
  return { ...store, root }
}

export async function openWorkspace(
  store: Store,
  ref: TargetRef,
  backend: Backend | undefined,
  hidden: readonly string[] = [],
): Promise<Workspace> {
  const file = rejectionsFile(store, targetName(ref))
  // Reading the file now refuses a damaged one before any money is spent.
  readRejections(file)
  const custom = await readCustomReviewers(await rulesFolder(store.root, ref))
  const names = custom.map(({ name }) => name)
  const partBytes = ref.kind === "diff" ? partBytesFor(backend, names) : undefined
  return {
    target: await openTarget(store.root, ref, [store.home], partBytes),
    backend,
    customReviewers: new Map(custom.map((reviewer) => [reviewer.name, reviewer])),
    rejectionsFile: file,
    hidden: [store.home, ...hidden],
  }
}
