import { stat } from "node:fs/promises"
import { basename, dirname, join } from "node:path"
import type { Environment } from "../base/environment.ts"
import { UserError } from "../base/errors.ts"
import { oneLine } from "../base/text/printable.ts"
import { isArtifact } from "../repo/artifact-folder.ts"
import { listFiles } from "../repo/files.ts"
import { pathFromRoot } from "../repo/root.ts"
import { parseBlocks, plainLine } from "./blocks.ts"
import { claudePlanFolders, ownershipOf } from "./claude-plans.ts"
import { isFeature, isSpec, MARKDOWN, markdownIn, membersAmong, stemOf } from "./folder.ts"
import { readNamed } from "./read.ts"

export type ListedPlan = { path: string; title: string; modified: number }

const PLAN_NAME = /(?:^|[-_. ])(?:exec)?plan(?:$|[-_. \d])|^tasks$|計画|计划/
const PLAN_FOLDER = /(?:^|\/)\.?(?:exec-?)?plans(?:\/|$)/i
const NOT_PLANS = /(?:^|\/)(?:node_modules|templates?|commands|prompts|skills|agents|fixtures)\/|template|readme/i
const GENERIC_TITLE = /^(?:|tasks|(?:implementation )?plan|実装計画|1\. .*)$/i
const TITLE_WITHIN = 8192

// These folders are searched directly, because git often ignores them and so leaves them out of its listing.
const AGENT_FOLDERS = [".claude/plans", ".cursor/plans", ".agent", ".kiro/specs", ".maestro", "docs/plans", "plans"]

/** Lists the repository's and Claude Code's plans, newest first. A feature folder appears as its main document. */
export async function listPlans(root: string, env: Environment): Promise<ListedPlan[]> {
  const ours = await plansIn(root)
  const saved = await Promise.all((await claudePlanFolders(root, env)).map((folder) => markdownIn(folder)))
  const claudes = saved.flat().filter((file) => !ours.flat().includes(file) && stemOf(file) !== "readme")
  const plans: ListedPlan[] = []
  for (const documents of [...ours, ...claudes.map((file) => [file])]) plans.push(...(await listingOf(root, documents)))
  return plans.sort((a, b) => b.modified - a.modified || a.path.localeCompare(b.path))
}

/** Finds a repository's plans, each given as the absolute paths of its documents, the main one first. */
export async function plansIn(root: string): Promise<string[][]> {
  const files = [...new Set(await markdownOf(root))].filter((file) => mayBePlan(pathFromRoot(root, file)))
  return [...Map.groupBy(files, dirname)].flatMap(([folder, siblings]) => plansAmong(root, folder, siblings))
}

/**
 * Finds this project's newest plan among `plans`, and the newer ones that were passed over as another project's. A plan
 * of unknown origin is refused if it `willBeEdited` unseen.
 */
export async function latestPlan(
  root: string,
  env: Environment,
  plans: readonly ListedPlan[],
  willBeEdited: boolean,
): Promise<{ path: string; skipped: string[] }> {
  const skipped: string[] = []
  for (const { path } of plans) {
    const ownership = await ownershipOf(root, env, path)
    if (ownership === "unknown" && willBeEdited) {
      throw new UserError(
        `The newest plan, ${path}, may be another project's. To have it fixed, name it in place of --latest.`,
      )
    }
    if (ownership !== "foreign") return { path, skipped }
    skipped.push(path)
  }
  throw new UserError(
    `No plan of ${root} was found. The newest, ${skipped[0]}, seems to be another project's. Name one: review-tui PLAN`,
  )
}

function mayBePlan(path: string): boolean {
  return !NOT_PLANS.test(path) && !isArtifact(path)
}

async function markdownOf(root: string): Promise<string[]> {
  const glob = new Bun.Glob("**/*.md")
  const hidden = AGENT_FOLDERS.map((folder) =>
    Array.fromAsync(glob.scan({ cwd: join(root, folder), absolute: true })).catch(() => []),
  )
  const listed = (await listFiles(root)).filter((path) => MARKDOWN.test(path) || /(?:^|\/)plan\.txt$/i.test(path))
  return [...listed.map((path) => join(root, path)), ...(await markdownIn(root)), ...(await Promise.all(hidden)).flat()]
}

/** Groups the files of one folder into plans, each given as the list of its documents. */
function plansAmong(root: string, folder: string, files: string[]): string[][] {
  const members = membersAmong(files)
  if (members.length > 0 && folder !== root && isFeature(folder, files)) return [members]
  const holdsPlans = PLAN_FOLDER.test(pathFromRoot(root, folder))
  return files.filter((file) => !isSpec(file) && (holdsPlans || PLAN_NAME.test(stemOf(file)))).map((file) => [file])
}

/** Builds a plan's row in the list. A plan that cannot be read, and so cannot be reviewed, gets no row. */
async function listingOf(root: string, documents: string[]): Promise<ListedPlan[]> {
  const [path = ""] = documents
  try {
    const { text } = await readNamed(root, path, path)
    const times = await Promise.all(
      documents.map(async (file) => (await stat(file).catch(() => undefined))?.mtimeMs ?? 0),
    )
    const title = planTitle(text)
    const isDistinctive = !GENERIC_TITLE.test(title)
    const name = membersAmong([path]).length > 0 ? basename(dirname(path)) : basename(path)
    return [{ path, title: isDistinctive ? title : name, modified: Math.max(...times) }]
  } catch (error) {
    if (error instanceof UserError) return []
    throw error
  }
}

function planTitle(text: string): string {
  const blocks = parseBlocks(text.slice(0, TITLE_WITHIN))
  const [first] = blocks
  const declared =
    first?.kind === "front-matter" ? /^(?:title|name): *["']?(.*?)["']?$/m.exec(first.text)?.[1] : undefined
  const opening =
    blocks.find(({ kind, level }) => kind === "heading" && level === 1) ??
    blocks.find(({ kind }) => kind !== "front-matter")
  return oneLine(declared ?? plainLine(opening?.text ?? ""))
}
