import { existsSync } from "node:fs"
import type { Backend } from "../agents/backend.ts"
import { partBytesFor } from "../diff/parts.ts"
import { UserError } from "../errors.ts"
import { readRejections, rejectionsFile } from "../findings/rejections.ts"
import { readCustomReviewers } from "../repo/conventions.ts"
import { openTarget } from "./open-target.ts"
import type { Run } from "./state.ts"
import type { Store } from "./store.ts"
import { type TargetRef, targetName } from "./target.ts"
import type { Workspace } from "./workspace.ts"

/** The store, seen from where the run works. */
export function placeOf(store: Store, { id, root, origin }: Run): Store {
  if (root === origin) return store
  if (!existsSync(root)) throw new UserError(`Run ${id} worked in ${root}, which is gone.`)
  return { ...store, root }
}

export async function openWorkspace(store: Store, ref: TargetRef, backend: Backend | undefined): Promise<Workspace> {
  const file = rejectionsFile(store, targetName(ref))
  readRejections(file)
  const custom = await readCustomReviewers(store.root)
  const names = custom.map(({ name }) => name)
  const partBytes = ref.kind === "diff" ? partBytesFor(backend, names) : undefined
  return {
    target: await openTarget(store.root, ref, [store.home], partBytes),
    backend,
    customReviewers: new Map(custom.map(({ name, instructions }) => [name, instructions])),
    rejectionsFile: file,
    hidden: [store.home],
  }
}
