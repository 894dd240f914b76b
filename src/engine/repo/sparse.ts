import { existsSync } from "node:fs"
import { join } from "node:path"
import { queryGit, withoutFilters } from "./git.ts"
import { scratchFolder } from "./scratch.ts"

/** The most files that are copied for a search. */
const MAX_COPIED = 20_000

/** Lists the ordinary files at or below `path` that a sparse checkout keeps off the disk. */
export async function sparseFiles(root: string, path: string): Promise<{ path: string; entry: string }[]> {
  if ((await queryGit(root, ["config", "--bool", "core.sparseCheckout"])) !== "true") return []
  const listed = (await queryGit(root, ["ls-files", "-z", "-t", "--stage", "--", path || "."])) ?? ""
  return [...listed.matchAll(/(?<=^|\0)S (100\d+ \w+ 0\t([^\0]+))/g)]
    .map(([, entry = "", file = ""]) => ({ path: file, entry }))
    .filter((file) => !existsSync(join(root, file.path)))
}

/** A temporary folder with files that are not checked out. It is not whole if there are too many, or git lacks some. */
interface SparseCopy {
  folder: string
  isWhole: boolean
}

const copies = new Map<bigint | number, Promise<SparseCopy>>()

/** Copies the files at or below `path` that a sparse checkout omits. Returns undefined if there are none. */
export async function sparseCopy(root: string, path: string): Promise<SparseCopy | undefined> {
  const entries = (await sparseFiles(root, path)).map(({ entry }) => `${entry}\0`)
  if (entries.length === 0) return undefined
  const key = Bun.hash(entries.join(""))
  const made = copies.get(key) ?? copy(root, entries)
  copies.set(key, made)
  return made
}

async function copy(root: string, entries: readonly string[]): Promise<SparseCopy> {
  const { path } = scratchFolder()
  const folder = join(path, "tree")
  if (entries.length > MAX_COPIED) return { folder, isWhole: false }
  const env = { ...(await withoutFilters(root)), GIT_INDEX_FILE: join(path, "index") }
  // These run as queries, so that a partial clone fetches nothing.
  const query = async (args: string[], input = ""): Promise<boolean> =>
    (await queryGit(root, ["-c", "core.sparseCheckout=false", ...args], { env, input })) !== undefined
  const isWhole =
    (await query(["update-index", "-z", "--index-info"], entries.join(""))) &&
    (await query(["checkout-index", "--all", `--prefix=${folder}/`]))
  return { folder, isWhole }
}
