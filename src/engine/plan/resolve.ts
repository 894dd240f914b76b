import { accessSync, constants, existsSync, lstatSync, realpathSync, statSync } from "node:fs"
import { readdir, realpath } from "node:fs/promises"
import { homedir } from "node:os"
import { basename, dirname, join, relative, resolve } from "node:path"
import { diffChars } from "diff/lib/diff/character.js"
import { UserError } from "../base/errors.ts"
import { cannotRead } from "../base/text/file.ts"
import { readContent, whyUnwritable } from "../repo/changes.ts"
import { pathFromRoot } from "../repo/root.ts"
import type { PlanRef } from "../schema/target.ts"
import { isSpec, markdownIn, membersAmong, siblingsOf, specBeside, specsIn, stemOf } from "./folder.ts"
import { isFolder, readFound, readNamed, readPlan } from "./read.ts"

/** The folders that a relative path may start from, and the spec that the user named, if any. */
type PathBases = { cwd: string; root: string; spec: string | null }

const MOST_TYPOS = 3

/** Finds the plan that the user means, and its spec, and makes sure that they can be read. */
export async function resolvePlan(given: string, where: PathBases): Promise<PlanRef> {
  const { root } = where
  const place = await findPath(given, where)
  const isFeatureFolder = await isFolder(place)
  const file = isFeatureFolder ? await mainDocument(place, given) : place
  await readNamed(root, file, isFeatureFolder ? join(given, basename(file)) : given)
  const main = await inRealFolder(file)

  // A folder is recorded as its main document if that means the same plan, so that either name finds the same runs.
  const members = isFeatureFolder ? membersAmong(await markdownIn(dirname(main))) : []
  const named = members.length > 1 + (await siblingsOf(main)).length ? dirname(main) : main
  const spec = where.spec === null ? await foundSpec(root, main) : await givenSpec(where.spec, where)
  const ref: PlanRef = { kind: "plan", path: pathFromRoot(root, named), spec: spec && pathFromRoot(root, spec) }
  await readPlan(root, ref)
  return ref
}

/** Resolves a typed path against the current folder, then the repository's root. Throws if it is missing. */
async function findPath(given: string, { cwd, root }: PathBases): Promise<string> {
  if (given.trim() === "") throw new UserError("The path is empty. Name a file.")
  const here = await realpath(cwd)
  const spellings = [given, given.replace(/^~(?=\/)/, homedir()).replaceAll("\\", "/")]
  const places = [here, root].flatMap((from) => spellings.map((spelling) => resolve(from, spelling)))
  const found = places.find((place) => existsSync(place))
  if (found) return found

  const wanted = resolve(here, given)
  if (isLink(wanted, given))
    throw new UserError(`${given} is a link that leads nowhere. Mend it, or name another file.`)
  const near = await nearName(wanted)
  throw new UserError(
    `${given} does not exist. ${near ? `Did you mean ${join(dirname(given), near)}?` : "Check the path."}`,
  )
}

function isLink(path: string, name: string): boolean {
  try {
    return lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() ?? false
  } catch (error) {
    throw cannotRead(name, error)
  }
}

async function nearName(missing: string): Promise<string | undefined> {
  const wanted = basename(missing).toLowerCase()
  const typosIn = (name: string): number => {
    if (stemOf(name) === stemOf(wanted)) return 0
    const changes = diffChars(wanted, name.toLowerCase(), { maxEditLength: MOST_TYPOS })
    return changes?.reduce((sum, { added, removed, count }) => sum + (added || removed ? count : 0), 0) ?? Infinity
  }
  const names = await readdir(dirname(missing)).catch(() => [])
  const near = names.map((name) => ({ name, typos: typosIn(name) })).filter(({ typos }) => typos <= MOST_TYPOS)
  return near.sort((a, b) => a.typos - b.typos)[0]?.name
}

async function mainDocument(folder: string, given: string): Promise<string> {
  const files = await markdownIn(folder)
  const others = files.filter((file) => !isSpec(file) && stemOf(file) !== "readme")
  const main = membersAmong(files)[0] ?? (others.length === 1 ? others[0] : undefined)
  if (main) return main
  const [example] = others
  const advice = example ? `Name one of its files, such as ${join(given, basename(example))}.` : "Name the plan's file."
  throw new UserError(`${given} is a folder with no plan.md, tasks.md, design.md or proposal.md. ${advice}`)
}

async function givenSpec(given: string, where: PathBases): Promise<string> {
  const place = await findPath(given, where)
  if (!(await isFolder(place))) await readNamed(where.root, place, given)
  else if ((await specsIn(place)).length === 0) throw new UserError(`${given} holds no Markdown. Name the spec's file.`)
  return inRealFolder(place)
}

async function foundSpec(root: string, main: string): Promise<string | null> {
  const spec = await specBeside(main)
  if (!spec) return null
  const files = await readFound(root, (await isFolder(spec)) ? await specsIn(spec) : [spec], main)
  return files.length > 0 ? spec : null
}

/** Resolves links in a path's folders but not in its last name, so a linked file keeps the name that the user knows. */
async function inRealFolder(path: string): Promise<string> {
  return join(await realpath(dirname(path)), basename(path))
}

/** Checks where a new plan will be written. Returns its target, and the hash of the file that it would replace. */
export async function resolveDraft(
  given: string,
  where: PathBases,
  mayReplace: boolean,
): Promise<{ target: PlanRef; replaces: string | null }> {
  const { root } = where
  const wanted = resolve(where.cwd, given)
  const folder = nearestExisting(dirname(wanted))
  refuseUnwritable(given, folder)
  const file = join(realpathSync(folder), relative(folder, wanted))
  const path = pathFromRoot(root, file)

  const isTaken = lstatSync(file, { throwIfNoEntry: false }) !== undefined
  if (given.endsWith("/") || (isTaken && !statSync(file, { throwIfNoEntry: false })?.isFile())) {
    throw new UserError(`--out ${given} is not a file. Name one, such as ${join(given, "plan.md")}.`)
  }
  if (isTaken && !mayReplace) {
    throw new UserError(`${given} already exists. Name another file, or add --force to replace it.`)
  }
  const why = whyUnwritable(root, path)
  if (why) throw new UserError(`${given} cannot be written: ${why}.`)

  const beside = async (): Promise<string | null> => (existsSync(dirname(file)) ? foundSpec(root, file) : null)
  const spec = where.spec === null ? await beside() : await givenSpec(where.spec, where)
  return {
    target: { kind: "plan", path, spec: spec && pathFromRoot(root, spec) },
    replaces: readContent(root, path)?.sha256 ?? null,
  }
}

function nearestExisting(path: string): string {
  return existsSync(path) ? path : nearestExisting(dirname(path))
}

function refuseUnwritable(given: string, folder: string): void {
  if (!statSync(folder).isDirectory()) throw new UserError(`${given} cannot be written: ${folder} is not a folder.`)
  try {
    accessSync(folder, constants.W_OK)
  } catch {
    throw new UserError(`${given} cannot be written: ${folder} is read-only.`)
  }
}
