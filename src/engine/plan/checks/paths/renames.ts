import { queryGit } from "../../../repo/git.ts"

const COMMITS = 1000
const MOST_PATHS = 100
const MOST_HOPS = 4
const RENAMES = ["-r", "-z", "-M", "--diff-filter=R", "--name-status"]

/** Maps paths to their new names, by renames in git's index and recent commits. With no commit, it finds none. */
export async function renamesOf(
  root: string,
  paths: string[],
  exists: (path: string) => boolean,
): Promise<Map<string, string>> {
  const found = new Map<string, string>()
  const commits = paths.length > 0 ? await queryGit(root, ["rev-list", `--max-count=${COMMITS}`, "HEAD"]) : ""
  if (!commits) return found
  const moves = new Map(pairsIn(await queryGit(root, ["diff-index", "--cached", "--relative", ...RENAMES, "HEAD"])))
  let trails = paths.slice(0, MOST_PATHS).map((path) => ({ path, now: path }))
  for (let hop = 0; hop < MOST_HOPS && trails.length > 0; hop++) {
    const unknown = trails.map(({ now }) => now).filter((now) => !moves.has(now))
    for (const [from, to] of await renamesTouching(root, commits, unknown)) if (!moves.has(from)) moves.set(from, to)
    trails = trails.flatMap(({ path, now }) => {
      const next = moves.get(now)
      if (next !== undefined && exists(next)) found.set(path, next)
      return next === undefined || found.has(path) ? [] : [{ path, now: next }]
    })
  }
  return found
}

/** Lists renames, newest first. Detecting them is slow, so only commits that deleted one of the paths are searched. */
async function renamesTouching(root: string, commits: string, paths: string[]): Promise<[string, string][]> {
  if (paths.length === 0) return []
  const deletions = ["diff-tree", "--stdin", "-r", "-s", "--diff-filter=D", "--", ...paths]
  const deleting = await queryGit(root, deletions, { input: `${commits}\n` })
  if (!deleting) return []
  return pairsIn(
    await queryGit(root, ["diff-tree", "--stdin", "--no-commit-id", "--relative", ...RENAMES], {
      input: `${deleting}\n`,
    }),
  )
}

function pairsIn(output = ""): [string, string][] {
  return [...output.normalize().matchAll(/R\d+\0([^\0]+)\0([^\0]+)\0/g)].map(([, from = "", to = ""]) => [from, to])
}
