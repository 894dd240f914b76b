import { realpath, stat } from "node:fs/promises"
import { basename, dirname, isAbsolute, resolve } from "node:path"
import { UserError } from "../base/errors.ts"
import { cannotRead, readTextFile } from "../base/text/file.ts"
import { sha256 } from "../base/text/hash.ts"
import { resolveInside } from "../repo/access.ts"
import { pathFromRoot } from "../repo/root.ts"
import { isSecret } from "../repo/secrets.ts"
import type { Document, PlanRef, Snapshot } from "../schema/target.ts"
import { MARKDOWN, markdownIn, membersAmong, siblingsOf, specsIn, supportingFiles } from "./folder.ts"

type ReadDocument = Document & { bytes: Uint8Array }

/** Reads the plan's documents, the named one first. The hash is the same whichever of them was named. */
export async function readPlan(root: string, ref: PlanRef): Promise<Snapshot> {
  const named = resolve(root, ref.path)
  const [first = named, ...others] = (await isFolder(named))
    ? membersAmong(await markdownIn(named))
    : [named, ...(await siblingsOf(named))]
  const files = [await readNamed(root, first, pathFromRoot(root, first)), ...(await readFound(root, others, first))]
  const supporting = await supportingFiles(first)
  const [hash = "", ...more] = files.toSorted((a, b) => (a.path < b.path ? -1 : 1)).map(({ bytes }) => sha256(bytes))
  return {
    sha256: more.length === 0 ? hash : sha256([hash, ...more].join("\n")),
    documents: files.map(({ path, text }) => ({ path, text })),
    ...(ref.spec !== null && { specSha256: specSha256Of(await readSpec(root, ref)) }),
    ...(supporting && { supportSha256: await supportSha256Of(root, supporting, first) }),
  }
}

/** Hashes the supporting documents. One that cannot be read as text is left out, and does not stop the review. */
async function supportSha256Of(root: string, paths: string[], main: string): Promise<string> {
  const files = await Promise.all(paths.map((path) => readFound(root, [path], main).catch(() => [])))
  return specSha256Of(files.flat())
}

export function specSha256Of(spec: readonly Document[]): string {
  return sha256(JSON.stringify(spec.map(({ text }) => text)))
}

/** Reads the plan's spec, which is one document or a folder of them. A plan without a spec gives an empty list. */
export async function readSpec(root: string, ref: PlanRef): Promise<Document[]> {
  if (ref.spec === null) return []
  const spec = resolve(root, ref.spec)
  const files = (await isFolder(spec))
    ? await readFound(root, await specsIn(spec), spec)
    : [await readNamed(root, spec, ref.spec)]
  return files.map(({ path, text }) => ({ path, text }))
}

/** Reads a file that the user chose. Errors call it `name`. */
export async function readNamed(root: string, absolute: string, name: string): Promise<ReadDocument> {
  if (!(await mayFollow(root, absolute, name))) {
    throw new UserError(`${name} is, or links to, a file that may hold secrets. Name a document instead.`)
  }
  const { bytes, text } = await readTextFile(absolute, name)
  if (text.trim() === "") throw new UserError(`${name} is empty. Write it first, or name another file.`)
  return { path: pathFromRoot(root, absolute), text, bytes }
}

/** Reads files discovered beside `named`. Empty files, and links to anything but nearby Markdown, are skipped. */
export async function readFound(root: string, paths: string[], named: string): Promise<ReadDocument[]> {
  const homes = [root, dirname(named), dirname(await realpath(named))]
  const files: ReadDocument[] = []
  for (const absolute of paths) {
    const path = pathFromRoot(root, absolute)
    const real = await realpath(absolute).catch(() => undefined)
    const isNearbyDocument = real && MARKDOWN.test(real) && homes.some((home) => isUnder(home, real))
    if (!isNearbyDocument || !(await mayFollow(root, absolute, path))) continue
    const file = await readTextFile(absolute, path)
    if (file.text.trim() !== "") files.push({ path, ...file })
  }
  return files
}

export async function isFolder(path: string): Promise<boolean> {
  return (await stat(path).catch(() => undefined))?.isDirectory() ?? false
}

/** Whether a path is safe to read. The repository controls its links, so one that leaves it must lead to a document. */
async function mayFollow(root: string, absolute: string, name: string): Promise<boolean> {
  const real = await realpath(absolute).catch((error: unknown) => {
    throw cannotRead(name, error)
  })
  if (!isUnder(root, absolute) || (real === absolute && MARKDOWN.test(real))) return true
  if (resolveInside(root, absolute).ok) return true
  return !isSecret(real) && (MARKDOWN.test(real) || (basename(real) === basename(absolute) && real.endsWith(".txt")))
}

function isUnder(folder: string, path: string): boolean {
  return !isAbsolute(pathFromRoot(folder, path))
}
