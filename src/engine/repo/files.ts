import { existsSync } from "node:fs"
import { join } from "node:path"
import { queryGit } from "./git.ts"
import { ripgrepPath } from "./ripgrep.ts"

const WALK = "--no-config --files --null --hidden --no-require-git --no-ignore-parent -g !.git -g !.jj -g !node_modules"
const SUBMODULE_MODE = "160000"

const splitAtNul = (output = ""): string[] => output.split("\0").filter(Boolean)

/** What a checkout holds, and what belongs to the repository although it is not on disk. */
export interface Listing {
  files: string[]
  /** The tracked files that a sparse checkout omits. */
  sparse: string[]
  /** The submodules that are not checked out, so that nothing is known of their files. */
  unfetched: string[]
}

async function nestedListing(root: string, parent: string, folder: string): Promise<Listing> {
  if (join(parent, folder, "/") === join(parent, "/")) return { files: [], sparse: [], unfetched: [] }
  if (!existsSync(join(parent, folder, ".git"))) return { files: [], sparse: [], unfetched: [folder] }
  const { files, sparse, unfetched } = await listRepository(root, join(parent, folder))
  const within = (paths: string[]): string[] => paths.map((path) => join(folder, path))
  return { files: within(files), sparse: within(sparse), unfetched: within(unfetched) }
}

async function gitListing(root: string, folder: string): Promise<Listing> {
  const list = (flags: string): Promise<string[]> =>
    queryGit(root, ["ls-files", "-z", ...flags.split(" ")], { cwd: folder }).then(splitAtNul)
  const files = new Set<string>()
  const sparse: string[] = []
  // Both commands scan the whole working tree, so they run in parallel.
  const [entries, gone] = await Promise.all([
    list("-t --stage --cached --others --exclude-standard"),
    list("--deleted"),
  ])
  const nested: Promise<Listing>[] = []
  // An entry is `? PATH` or `TAG MODE HASH STAGE<tab>PATH`. The tag S marks a file that a sparse checkout omits.
  for (const entry of entries) {
    const untracked = entry[0] === "?"
    const path = entry.slice(untracked ? 2 : entry.indexOf("\t") + 1)
    if (untracked ? path.endsWith("/") : entry.startsWith(SUBMODULE_MODE, 2))
      nested.push(nestedListing(root, folder, path))
    else if (entry[0] !== "S" || existsSync(join(folder, path))) files.add(path)
    else sparse.push(path)
  }
  for (const path of gone) files.delete(path)
  const all = [{ files: [...files], sparse, unfetched: [] }, ...(await Promise.all(nested))]
  const joined = (part: keyof Listing): string[] => all.flatMap((listing) => listing[part])
  return { files: joined("files"), sparse: joined("sparse"), unfetched: joined("unfetched") }
}

async function walkedFiles(root: string): Promise<string[]> {
  const child = Bun.spawn([await ripgrepPath(), ...WALK.split(" ")], { cwd: root, stdin: "ignore", stderr: "ignore" })
  return splitAtNul(await child.stdout.text())
}

/**
 * Lists the files that exist and are not ignored, sorted and relative to `folder`. It includes secrets and symlinks.
 */
export async function listFiles(root: string, folder = root): Promise<string[]> {
  return (await listRepository(root, folder)).files
}

/** Like `listFiles`, but also says what the repository has that is not checked out. */
export async function listRepository(root: string, folder = root): Promise<Listing> {
  const known = await gitListing(root, folder)
  return { ...known, files: (known.files.length > 0 ? known.files : await walkedFiles(folder)).sort() }
}
