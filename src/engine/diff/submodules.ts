import { existsSync, readdirSync, rmSync } from "node:fs"
import { join } from "node:path"
import { resolveInside } from "../repo/access.ts"
import { git, queryGit, tryGit, withoutFilters } from "../repo/git.ts"

/**
 * Fills the submodules of `commit`, which is checked out in `folder`, by cloning those of the user's checkout. Nothing
 * is fetched, so a submodule that the user lacks stays empty. A temporary clone borrows its objects to save copying.
 */
export async function copySubmodules(
  root: string,
  commit: string,
  folder: string,
  isTemporary: boolean,
): Promise<void> {
  if (!existsSync(join(folder, ".gitmodules"))) return
  const tree = await git(root, ["ls-tree", "-r", "-z", commit])
  for (const [, pinned = "", path = ""] of tree.matchAll(/(?<=^|\0)160000 commit (\w+)\t([^\0]+)/g)) {
    const [source, copy] = [resolveInside(root, path), resolveInside(folder, path)]
    if (!source.ok || !copy.ok || !source.relative || !existsSync(join(source.absolute, ".git"))) continue
    const flags = ["--quiet", "--no-checkout", ...(isTemporary ? ["--shared"] : [])]
    if ((await tryGit(root, ["clone", ...flags, "--", source.absolute, copy.absolute])).code !== 0) continue
    const inside = { cwd: copy.absolute, env: await withoutFilters(root, copy.absolute) }
    const url = await queryGit(root, ["config", "remote.origin.url"], { cwd: source.absolute })
    if (url) await tryGit(root, ["config", "--", "remote.origin.url", url], inside)
    const { code } = await tryGit(root, ["checkout", "--quiet", "--detach", pinned], inside)
    if (code === 0) await copySubmodules(source.absolute, pinned, copy.absolute, isTemporary)
    else for (const name of readdirSync(copy.absolute)) rmSync(join(copy.absolute, name), { recursive: true })
  }
}

/**
 * Lists the submodules with uncommitted work. Git runs in each one separately with its filters disabled, because a
 * status run from the parent would run the submodule's filters.
 */
export async function submodulesWithWork(root: string): Promise<string[]> {
  if (!existsSync(join(root, ".gitmodules"))) return []
  const listed = await queryGit(root, [
    "config",
    "-z",
    "--file",
    ".gitmodules",
    "--get-regexp",
    "^submodule\\..*\\.path$",
  ])
  const paths = (listed ?? "").split("\0").flatMap((entry) => entry.split("\n")[1] ?? [])
  const found: string[] = []
  for (const path of new Set(paths)) {
    const resolved = resolveInside(root, path)
    if (!resolved.ok || !resolved.relative || !existsSync(join(resolved.absolute, ".git"))) continue
    const inside = { cwd: resolved.absolute, env: await withoutFilters(root, resolved.absolute) }
    const { output } = await tryGit(root, ["status", "--porcelain", "--ignore-submodules=dirty"], inside)
    if (output.length > 0) found.push(resolved.relative)
  }
  return found
}
