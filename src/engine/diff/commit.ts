import { writeFileSync } from "node:fs"
import { join } from "node:path"
import { UserError } from "../base/errors.ts"
import type { Content } from "../repo/changes.ts"
import { git, gitBytes, queryGit, tryGit } from "../repo/git.ts"
import { scratchFolder } from "../repo/scratch.ts"
import type { FileChange } from "../schema/events.ts"
import { commitNamed, refuseUnfinishedMerge } from "./repository.ts"

/** A file's mode and blob id in git, or null if git has no such file. */
type GitFile = { mode: string; blob: string } | null

export async function requireIdentity(root: string): Promise<void> {
  if (await queryGit(root, ["var", "GIT_COMMITTER_IDENT"])) return
  throw new UserError("--commit needs a name and an address. Set user.name and user.email with `git config`.")
}

/** Lists the files whose edits cannot be committed on their own, because they depend on other uncommitted work. */
export async function uncommittable(root: string, changes: readonly FileChange[]): Promise<string[]> {
  const edited = await editedIn(root, "HEAD", changes)
  return [...new Set(changes.map(({ path }) => path))].filter((path) => !edited.has(path))
}

/**
 * Commits only these edits and returns the commit's id. It is safe to repeat: the last line of `message` must be
 * unique, and no commit is made if HEAD's message already ends with it.
 */
export async function commitChanges(root: string, changes: readonly FileChange[], message: string): Promise<string> {
  await refuseUnfinishedMerge(root)
  const last = await queryGit(root, ["log", "-1", "--format=%B", "HEAD", "--"])
  if (last?.split("\n").at(-1) !== message.split("\n").at(-1)) await makeCommit(root, changes, message)
  // The index gets the edits too. Otherwise it would show the reverse of the commit as staged.
  await stage(root, await editedIn(root, "index", changes))
  return git(root, ["rev-parse", "HEAD"])
}

async function makeCommit(root: string, changes: readonly FileChange[], message: string): Promise<void> {
  using scratch = scratchFolder()
  const env = { GIT_INDEX_FILE: join(scratch.path, "index") }
  const parent = await commitNamed(root, "HEAD")
  await git(root, ["read-tree", parent ?? "--empty"], { env })
  await stage(root, await editedIn(root, "HEAD", changes), env)
  const tree = await git(root, ["write-tree"], { env })
  const shouldSign = (await queryGit(root, ["config", "--bool", "commit.gpgSign"])) === "true"
  const flags = [...(parent ? ["-p", parent] : []), ...(shouldSign ? ["-S"] : [])]
  const commit = await git(root, ["commit-tree", ...flags, tree], { input: `${message}\n` })
  await git(root, ["update-ref", "-m", `commit: ${message.split("\n", 1)[0]}`, "HEAD", commit, parent ?? ""])
}

async function stage(root: string, files: Map<string, GitFile>, env?: Record<string, string>): Promise<void> {
  for (const [path, stored] of files) {
    const how = stored ? ["--add", "--cacheinfo", stored.mode, stored.blob] : ["--force-remove", "--"]
    await git(root, ["update-index", ...how, path], { env })
  }
}

/** Applies the edits to each file's version in HEAD or the index. A file that they do not apply to is left out. */
async function editedIn(
  root: string,
  source: "HEAD" | "index",
  changes: readonly FileChange[],
): Promise<Map<string, GitFile>> {
  const edited = new Map<string, GitFile>()
  for (const [path, steps] of Map.groupBy(changes, (change) => change.path)) {
    const listed = await queryGit(root, [
      ...(source === "HEAD" ? ["ls-tree", "HEAD"] : ["ls-files", "--stage"]),
      "--",
      path,
    ])
    const [, mode, blob] = /^(\d+) (?:blob )?([0-9a-f]{40,})/.exec(listed ?? "") ?? []
    let result: string | null | undefined = blob ?? null
    for (const step of steps) if (result !== undefined) result = await withEdit(root, result, step)
    if (result !== undefined) edited.set(path, result === null ? null : { mode: mode ?? "100644", blob: result })
  }
  return edited
}

/** Merges one edit into a blob and returns the new blob's id, null for a deletion, or undefined for a conflict. */
async function withEdit(root: string, blob: string | null, change: FileChange): Promise<string | null | undefined> {
  const store = async (content: Content): Promise<string | null> =>
    content &&
    git(root, ["hash-object", "-w", "--stdin", `--path=${change.path}`], {
      input: Buffer.from(content.base64, "base64"),
    })
  const [before, after] = await Promise.all([store(change.before), store(change.after)])
  if (blob === before || blob === after) return after
  if (!blob || !before || !after) return undefined

  using scratch = scratchFolder()
  const versions = [blob, before, after]
  for (const id of versions) writeFileSync(join(scratch.path, id), await gitBytes(root, ["cat-file", "blob", id]))
  const { code, output } = await tryGit(root, ["merge-file", "--stdout", ...versions], { cwd: scratch.path })
  return code === 0 ? git(root, ["hash-object", "-w", "--stdin"], { input: output }) : undefined
}
