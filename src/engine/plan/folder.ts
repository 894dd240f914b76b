import { readdir } from "node:fs/promises"
import { basename, dirname, join, parse } from "node:path"

export const MARKDOWN = /\.(?:md|markdown|mdx)$/i

/** The documents of a feature folder that make up its plan, in the order in which they are read. */
const MEMBERS = ["plan", "implementation-plan", "implementation_plan", "tasks", "design", "proposal"]
const SPECS = ["spec", "requirements", "specification", "prd"]
const SUPPORTING = ["research", "data-model", "quickstart"]
const COMPANIONS = ["readme", "index", ...SUPPORTING]
const FEATURE_HOME = /[\\/](?:specs|\.specify|openspec[\\/]changes(?:[\\/]archive)?|tracks|\.maestro[\\/][^\\/]+)$/
const PLAN_SUFFIX = /([-_.])(?:implementation[-_]plan|implementation|plan|tasks)$/i

export function stemOf(path: string): string {
  return parse(path).name.toLowerCase()
}

/** Picks the plan documents from the files of one folder, with the main document first. */
export function membersAmong(files: string[]): string[] {
  return MEMBERS.flatMap((member) => files.filter((file) => stemOf(file) === member))
}

export function isSpec(path: string): boolean {
  return SPECS.includes(stemOf(path))
}

/** Whether the Markdown files of one folder describe a single feature, rather than unrelated plans. */
export function isFeature(folder: string, files: string[]): boolean {
  if (FEATURE_HOME.test(dirname(folder))) return true
  const stems = files.map(stemOf)
  if (!stems.includes("tasks")) return false
  const isAllKnown = stems.every((stem) => [...MEMBERS, ...SPECS, ...COMPANIONS].includes(stem))
  return isAllKnown || files.some(isSpec) || stems.includes("proposal")
}

/** Lists a folder's Markdown files as sorted absolute paths. A folder that cannot be read gives an empty list. */
export async function markdownIn(folder: string): Promise<string[]> {
  const entries = await readdir(folder, { withFileTypes: true }).catch(() => [])
  return entries
    .filter((entry) => MARKDOWN.test(entry.name) && !entry.name.startsWith(".") && !entry.isDirectory())
    .map((entry) => join(folder, entry.name))
    .sort()
}

/** The other documents of the plan that `file` belongs to. */
export async function siblingsOf(file: string): Promise<string[]> {
  const files = await markdownIn(dirname(file))
  const members = membersAmong(files)
  return members.includes(file) && isFeature(dirname(file), files) ? members.filter((other) => other !== file) : []
}

/** The documents of a feature folder that its plan rests on, although they are not under review themselves. */
export async function supportingFiles(file: string): Promise<string[] | undefined> {
  const folder = dirname(file)
  const files = await markdownIn(folder)
  if (!membersAmong(files).includes(file) || !isFeature(folder, files)) return undefined
  return [...files.filter((other) => SUPPORTING.includes(stemOf(other))), ...(await specsIn(join(folder, "contracts")))]
}

/** Finds the spec that lies beside a plan's document: one file, or OpenSpec's `specs` folder. */
export async function specBeside(file: string): Promise<string | undefined> {
  if (isSpec(file)) return undefined
  const folder = dirname(file)
  const files = (await markdownIn(folder)).filter((other) => other !== file)
  const stem = stemOf(file)
  const sameName = SPECS.flatMap((spec) => [
    stem.replace(PLAN_SUFFIX, `$1${spec}`),
    `${stem}-${spec}`,
    `${stem}.${spec}`,
  ])
  const [spec] = [...sameName, ...SPECS].flatMap((wanted) => files.filter((other) => stemOf(other) === wanted))
  if (spec) return spec
  const isChange =
    [file, ...files].some((other) => stemOf(other) === "proposal") || basename(dirname(folder)) === "changes"
  return isChange && (await specsIn(join(folder, "specs"))).length > 0 ? join(folder, "specs") : undefined
}

/** The Markdown files of a folder and of those below it. Links are not followed. */
export async function specsIn(folder: string): Promise<string[]> {
  const paths = await Array.fromAsync(new Bun.Glob("**/*.md").scan({ cwd: folder, absolute: true })).catch(() => [])
  return paths.sort()
}
