import { cpSync, lstatSync, mkdirSync, rmSync } from "node:fs"
import { dirname, join } from "node:path"
import { resolveInside } from "../repo/access.ts"
import { git, withoutFilters } from "../repo/git.ts"
import { scratchFolder } from "../repo/scratch.ts"
import { copySubmodules } from "./submodules.ts"

/** A commit's files in a temporary folder. Agents read it when the working tree differs from what is under review. */
export interface TemporaryCheckout {
  folder: string
  /** Copies these paths from the working tree, and copies the paths of earlier calls again. */
  overlay(paths: readonly string[]): void
}

const checkouts = new Map<string, Promise<TemporaryCheckout>>()

/** Checks out a commit into a temporary folder. Calls with the same commit and `key` share one checkout. */
export function temporaryCheckout(root: string, commit: string, key: string): Promise<TemporaryCheckout> {
  const name = JSON.stringify([root, commit, key])
  const made = checkouts.get(name) ?? checkOut(root, commit)
  checkouts.set(name, made)
  made.catch(() => checkouts.delete(name))
  return made
}

async function checkOut(root: string, commit: string): Promise<TemporaryCheckout> {
  const scratch = scratchFolder()
  const folder = join(scratch.path, "tree")
  mkdirSync(folder)
  const env = { ...(await withoutFilters(root)), GIT_INDEX_FILE: join(scratch.path, "index") }
  await git(root, ["read-tree", "--no-sparse-checkout", commit], { env })
  await git(root, ["checkout-index", "--all", `--prefix=${folder}/`], { env })
  await copySubmodules(root, commit, folder, true)

  const overlaid = new Set<string>()
  function overlay(paths: readonly string[]): void {
    for (const path of paths) overlaid.add(path)
    // Each parent folder is checked, so that a symlink in the commit cannot redirect a write outside the checkout.
    for (const path of [...overlaid].filter((one) => resolveInside(folder, dirname(one)).ok)) {
      rmSync(join(folder, path), { force: true, recursive: true })
      const stats = lstatSync(join(root, path), { throwIfNoEntry: false })
      if (stats && !stats.isDirectory()) cpSync(join(root, path), join(folder, path), { verbatimSymlinks: true })
    }
  }
  return { folder, overlay }
}
