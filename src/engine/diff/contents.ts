import { lstatSync, readFileSync, readlinkSync } from "node:fs"
import { codeOf, UserError } from "../base/errors.ts"
import { git, gitBytes } from "../repo/git.ts"
import { WHY_OWN } from "../schema/diff.ts"
import type { FileVersion } from "./entries.ts"
import { isOwnOutput } from "./omit.ts"

const MAX_FILE_MB = 1
const TOO_LARGE = `over the size limit of ${MAX_FILE_MB} MB`
export const MAX_FILE_BYTES = MAX_FILE_MB * 1024 * 1024

/** Measures each file version in bytes, without reading it. */
export async function sizesOf(root: string, versions: readonly FileVersion[]): Promise<Map<FileVersion, number>> {
  const stored = versions.filter(({ blob }) => blob)
  const input = stored.map(({ blob }) => blob).join("\n")
  const sizes = input ? (await git(root, ["cat-file", "--batch-check=%(objectsize)"], { input })).split("\n") : []
  const missing = sizes.find((size) => !/^\d+$/.test(size))
  if (missing) throw new UserError(`git lacks an object of this range (${missing}). Run \`git fetch\`, and try again.`)
  return new Map([
    ...stored.map((version, at) => [version, Number(sizes[at])] as const),
    ...versions.filter(({ blob }) => !blob).map((version) => [version, sizeOnDisk(root, version)] as const),
  ])
}

function sizeOnDisk(root: string, version: FileVersion): number {
  try {
    return lstatSync(fileOf(root, version)).size
  } catch {
    return 0
  }
}

function fileOf(root: string, { rawPath }: FileVersion): Buffer {
  return Buffer.concat([Buffer.from(`${root}/`), Buffer.from(rawPath, "latin1")])
}

/** Reads the bytes of each file version. A string in place of the bytes says why the file is left out. */
export async function readVersions(
  root: string,
  versions: readonly FileVersion[],
  sizes: ReadonlyMap<FileVersion, number>,
): Promise<Map<FileVersion, Buffer | string>> {
  const stored = versions.flatMap((version) =>
    version.blob ? { id: version.blob, size: sizes.get(version) ?? 0 } : [],
  )
  const blobs = await readBlobs(
    root,
    stored.filter(({ size }) => size <= MAX_FILE_BYTES),
  )
  return new Map(
    versions.map((version) => [
      version,
      version.blob ? (blobs.get(version.blob) ?? TOO_LARGE) : readWorking(root, version),
    ]),
  )
}

async function readBlobs(root: string, wanted: readonly { id: string; size: number }[]): Promise<Map<string, Buffer>> {
  const blobs = new Map<string, Buffer>()
  if (wanted.length === 0) return blobs
  const output = await gitBytes(root, ["cat-file", "--batch"], { input: wanted.map(({ id }) => id).join("\n") })
  let end = -1
  for (const { id, size } of wanted) {
    const start = output.indexOf("\n", end + 1) + 1
    end = start + size
    blobs.set(id, output.subarray(start, end))
  }
  return blobs
}

/** Reads a file from the working tree. For a symlink it returns the link's target path, as git would store it. */
function readWorking(root: string, version: FileVersion): Buffer | string {
  const file = fileOf(root, version)
  try {
    const stats = lstatSync(file)
    if (stats.isSymbolicLink()) return readlinkSync(file, "buffer")
    if (!stats.isFile()) return "not an ordinary file"
    if (isOwnOutput(stats)) return WHY_OWN
    return stats.size > MAX_FILE_BYTES ? TOO_LARGE : readFileSync(file)
  } catch (error) {
    return `cannot be read (${codeOf(error)})`
  }
}
