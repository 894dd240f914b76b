import { cpSync, lstatSync, mkdirSync, rmSync } from "node:fs"
import { dirname, join } from "node:path"
import { resolveInside } from "../repo/access.ts"
import { git, withoutFilters } from "./git.ts"
import { scratchFolder, sweepScratch } from "./scratch.ts"

/** A commit's files in a temporary folder, for agents to read in place of a working tree that holds something else. */
export interface Export {
  folder: string
  /** Takes these paths from the working tree, and those of earlier calls again. */
  overlay(paths: readonly string[]): void
}

const exported = new Map<string, Promise<Export>>()
const folders: Disposable[] = []

process.on("exit", () => {
  for (const folder of folders) folder[Symbol.dispose]()
})

/** Targets with the same `key` share one copy. */
export function exportOf(root: string, commit: string, key: string): Promise<Export> {
  const name = JSON.stringify([root, commit, key])
  const made = exported.get(name) ?? checkOut(root, commit)
  exported.set(name, made)
  made.catch(() => exported.delete(name))
  return made
}

async function checkOut(root: string, commit: string): Promise<Export> {
  sweepScratch()
  const scratch = scratchFolder()
  folders.push(scratch)
  const folder = join(scratch.path, "tree")
  mkdirSync(folder)
  const env = { ...(await withoutFilters(root)), GIT_INDEX_FILE: join(scratch.path, "index") }
  await git(root, ["read-tree", "--no-sparse-checkout", commit], { env })
  await git(root, ["checkout-index", "--all", `--prefix=${folder}/`], { env })

  const overlaid = new Set<string>()
  function overlay(paths: readonly string[]): void {
    for (const path of paths) overlaid.add(path)
    // A link in the commit must not lead a write out of the folder.
    for (const path of [...overlaid].filter((one) => resolveInside(folder, dirname(one)).ok)) {
      rmSync(join(folder, path), { force: true, recursive: true })
      const stats = lstatSync(join(root, path), { throwIfNoEntry: false })
      if (stats && !stats.isDirectory()) cpSync(join(root, path), join(folder, path), { verbatimSymlinks: true })
    }
  }
  return { folder, overlay }
}
