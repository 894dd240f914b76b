import { UserError } from "../base/errors.ts"
import { git, queryGit } from "../repo/git.ts"
import { isShallow } from "./repository.ts"

export interface Base {
  /** The branch as the user would name it, such as `origin/main`. */
  name: string
  commit: string
  /** How many commits HEAD is ahead of the base. */
  distance: number
}

interface Branch {
  ref: string
  /** The branch's name without its remote. */
  name: string
  /** The branch that a remote's HEAD points to. It is empty for other refs. */
  leadsTo: string
}

const USUAL_DEFAULTS = ["main", "master", "trunk"]
const INTEGRATION = ["develop", "development"]
const MAX_REFLOGS = 50

export const DEEPEN = "Fetch more history with `git fetch --unshallow`"

/** Finds where HEAD forked from the default branch, taking the nearest of the local and remote merge bases. */
export async function findBase(root: string, current: string | undefined): Promise<Base | undefined> {
  const branches = await listBranches(root)
  const name = await defaultBranch(root, branches, current)
  if (name === undefined || name === current) return undefined
  const basesOn = async (names: readonly string[]): Promise<Base[]> => {
    const found = await Promise.all(branches.filter((b) => names.includes(b.name)).map(({ ref }) => baseOn(root, ref)))
    return found.filter((base) => base !== undefined)
  }
  // Other usual names are tried too, because an unused `main` may exist beside the real `master`, or the reverse.
  const alternatives = [...INTEGRATION, ...USUAL_DEFAULTS].filter((other) => other !== current && other !== name)
  const [own, nearer] = await Promise.all([basesOn([name]), basesOn(alternatives)])
  if (own.length === 0 && (await isShallow(root))) {
    throw new UserError(`This clone is too shallow to tell where the branch left ${name}. ${DEEPEN}, or name a range.`)
  }
  return [...own, ...nearer.filter(({ distance }) => distance > 0)].sort((a, b) => a.distance - b.distance)[0]
}

async function baseOn(root: string, ref: string): Promise<Base | undefined> {
  const commit = await queryGit(root, ["merge-base", ref, "HEAD"])
  if (commit === undefined) return undefined
  const distance = Number(await git(root, ["rev-list", "--count", `${commit}..HEAD`, "--"]))
  return { name: ref.replace(/^refs\/\w+\//, ""), commit, distance }
}

async function listBranches(root: string): Promise<Branch[]> {
  const listed = await git(root, ["for-each-ref", "--format=%(refname) %(symref)", "refs/heads", "refs/remotes"])
  const bare = (ref: string): string => ref.replace(/^refs\/(heads|remotes\/[^/]+)\//, "")
  return (listed.match(/.+/g) ?? []).map((line) => {
    const [ref = "", symref = ""] = line.split(" ")
    return { ref, name: bare(ref), leadsTo: bare(symref) }
  })
}

async function defaultBranch(
  root: string,
  branches: readonly Branch[],
  current: string | undefined,
): Promise<string | undefined> {
  const names = new Set(branches.filter(({ leadsTo }) => !leadsTo).map(({ name }) => name))
  const heads = branches.filter(({ name }) => name === "HEAD")
  const declared = [...heads.filter(({ ref }) => ref === "refs/remotes/origin/HEAD"), ...heads].map((b) => b.leadsTo)
  const configured = (await queryGit(root, ["config", "init.defaultBranch"])) ?? ""
  const known = [...declared, ...USUAL_DEFAULTS, configured].find((name) => names.has(name))
  if (known !== undefined) return known
  const others = [...names].filter((name) => name !== current)
  const likely = INTEGRATION.find((name) => names.has(name)) ?? (others.length === 1 ? others[0] : undefined)
  return (await firstBranch(root, branches)) ?? likely
}

/** Finds the branch that holds the repository's first commit, according to the reflogs. */
async function firstBranch(root: string, branches: readonly Branch[]): Promise<string | undefined> {
  for (const { ref, name } of branches.filter((b) => b.ref.startsWith("refs/heads/")).slice(0, MAX_REFLOGS)) {
    const log = await queryGit(root, ["log", "--walk-reflogs", "--format=%gs", ref, "--"])
    if (log?.split("\n").at(-1)?.startsWith("commit (initial)")) return name
  }
  return undefined
}
