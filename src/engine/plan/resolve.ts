import { existsSync, lstatSync } from "node:fs"
import { readdir, realpath } from "node:fs/promises"
import { homedir } from "node:os"
import { basename, dirname, join, resolve } from "node:path"
import { diffChars } from "diff"
import { UserError } from "../base/errors.ts"
import { cannotRead } from "../base/text/file.ts"
import { pathFromRoot } from "../repo/root.ts"
import type { PlanRef } from "../schema/target.ts"
import { isSpec, markdownIn, membersAmong, siblingsOf, specBeside, specsIn, stemOf } from "./folder.ts"
import { isFolder, readFound, readNamed, readPlan } from "./read.ts"

export type Where = { cwd: string; root: string; spec: string | null }

const MOST_TYPOS = 3

/** Finds the plan that the user means, and its spec, and makes sure that they can be read. */
export async function resolvePlan(given: string, where: Where): Promise<PlanRef> {
  const { root } = where
  const place = await placeOf(given, where)
  const isFeatureFolder = await isFolder(place)
  const file = isFeatureFolder ? await mainDocument(place, given) : place
  await readNamed(root, file, isFeatureFolder ? join(given, basename(file)) : given)
  const main = await inRealFolder(file)

  // A folder goes by its main document's name where that means the same plan, so that both names find the same runs.
  const members = isFeatureFolder ? membersAmong(await markdownIn(dirname(main))) : []
  const named = members.length > 1 + (await siblingsOf(main)).length ? dirname(main) : main
  const spec = where.spec === null ? await foundSpec(root, main) : await givenSpec(where.spec, where)
  const ref: PlanRef = { kind: "plan", path: pathFromRoot(root, named), spec: spec && pathFromRoot(root, spec) }
  await readPlan(root, ref)
  return ref
}

/** A relative path starts from the current folder; failing that, from the repository's root. */
async function placeOf(given: string, { cwd, root }: Where): Promise<string> {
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

export async function givenSpec(given: string, where: Where): Promise<string> {
  const place = await placeOf(given, where)
  if (!(await isFolder(place))) await readNamed(where.root, place, given)
  else if ((await specsIn(place)).length === 0) throw new UserError(`${given} holds no Markdown. Name the spec's file.`)
  return inRealFolder(place)
}

export async function foundSpec(root: string, main: string): Promise<string | null> {
  const spec = await specBeside(main)
  if (!spec) return null
  const files = await readFound(root, (await isFolder(spec)) ? await specsIn(spec) : [spec], main)
  return files.length > 0 ? spec : null
}

// A linked file keeps the name that the user knows it by.
async function inRealFolder(path: string): Promise<string> {
  return join(await realpath(dirname(path)), basename(path))
}
