import { copyFileSync, existsSync } from "node:fs"
import { join, resolve } from "node:path"
import { UserError } from "../base/errors.ts"
import { git } from "../repo/git.ts"
import { scratchFolder } from "../repo/scratch.ts"
import { gitFolder } from "./repository.ts"

/** Stores an index as a tree, as a commit would, and returns the tree's id. The default is the repository's own index. */
export async function stagedTree(root: string, index?: string): Promise<string> {
  using scratch = scratchFolder()
  // Git locks and rewrites the index that it makes a tree of, so it is given a copy.
  const env = { GIT_INDEX_FILE: join(scratch.path, "index") }
  const file = index ?? (await ownIndex(root))
  if (existsSync(file)) copyFileSync(file, env.GIT_INDEX_FILE)
  if (await git(root, ["ls-files", "--unmerged"], { env })) {
    throw new UserError("Some files have unresolved merge conflicts. Resolve and stage them; `git status` lists them.")
  }
  return await git(root, ["write-tree"], { env })
}

/**
 * Returns the tree of the index that `GIT_INDEX_FILE` names, or null if that is the repository's own. For
 * `git commit -a` or `git commit PATH`, git gives its hooks a temporary index, which is gone when the run is resumed.
 */
export async function temporaryIndexTree(root: string, named: string | undefined): Promise<string | null> {
  const file = named && resolve(root, named)
  if (!file || file === (await ownIndex(root))) return null
  if (!existsSync(file)) throw new UserError(`GIT_INDEX_FILE names ${file}, which does not exist.`)
  return stagedTree(root, file)
}

async function ownIndex(root: string): Promise<string> {
  return join(await gitFolder(root), "index")
}
