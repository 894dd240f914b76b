import { existsSync, realpathSync } from "node:fs"
import { readFile, stat } from "node:fs/promises"
import { basename, dirname, isAbsolute, join, resolve } from "node:path"
import { parse } from "jsonc-parser"
import { claudeFolder, type Environment, homeOf } from "../base/environment.ts"
import { resolveInside } from "../repo/access.ts"
import { findRoot, pathFromRoot } from "../repo/root.ts"
import { readNamed } from "./read.ts"
import { writtenPaths } from "./written-paths.ts"

/** A session's record is written around the time of its plan, so older ones are not searched. */
const SESSION_SLACK_MS = 60 * 60 * 1000
const MAX_SESSIONS = 40

/** Whose a plan is. Claude Code keeps the plans of all projects in one folder. */
export type PlanOwnership = "ours" | "foreign" | "unknown"

function configFolder(env: Environment): string {
  return resolve(claudeFolder(env))
}

/** Lists the folders in which Claude Code keeps plans: its own, and those that `plansDirectory` names. */
export async function claudePlanFolders(root: string, env: Environment): Promise<string[]> {
  async function namedIn(file: string): Promise<string[]> {
    const { plansDirectory } = Object(parse(await readFile(file, "utf8").catch(() => "")))
    if (typeof plansDirectory !== "string" || plansDirectory === "") return []
    return [resolve(root, plansDirectory.replace(/^~(?=\/)/, homeOf(env)))]
  }
  const [users, ...projects] = await Promise.all([
    namedIn(join(configFolder(env), "settings.json")),
    namedIn(join(root, ".claude", "settings.json")),
    namedIn(join(root, ".claude", "settings.local.json")),
  ])
  // The repository's settings are not trusted to point outside it.
  const inside = projects.flat().filter((folder) => resolveInside(root, folder).ok)
  return [...new Set([join(configFolder(env), "plans"), ...users, ...inside])]
}

/** Tells whether a plan is this project's: by where it lies, by the session that wrote it, or by the files it names. */
export async function ownershipOf(root: string, env: Environment, plan: string): Promise<PlanOwnership> {
  const isShared = dirname(plan) === join(configFolder(env), "plans")
  if (!isShared && !isAbsolute(pathFromRoot(root, plan))) return "ours"
  const folders = await sessionFolders(env, plan)
  if (folders.length > 0)
    return folders.some((folder) => findRoot(folder, null) === root || realpathSync(folder) === root)
      ? "ours"
      : "foreign"
  const named = writtenPaths(root, (await readNamed(root, plan, plan)).text)
  const existing = named.filter((path) => !isAbsolute(path) && existsSync(join(root, path)))
  if (existing.length > 0 && existing.length * 2 >= named.length) return "ours"
  // A plan that only adds files may be ours too, if it adds them to folders that exist.
  const fits = named.some((path) => !isAbsolute(path) && existsSync(join(root, dirname(path))))
  return named.length === 0 || fits ? "unknown" : "foreign"
}

/** Lists the working folders of the sessions that wrote a plan. Each names its plan in its record, as `slug`. */
async function sessionFolders(env: Environment, plan: string): Promise<string[]> {
  const written = (await stat(plan)).mtimeMs
  const records = new Bun.Glob("*/*.jsonl").scan({ cwd: join(configFolder(env), "projects"), absolute: true })
  const nearest = (await Array.fromAsync(records).catch(() => []))
    .map((path) => Bun.file(path))
    .filter(({ lastModified }) => lastModified >= written - SESSION_SLACK_MS)
    .sort((a, b) => a.lastModified - b.lastModified)
    .slice(0, MAX_SESSIONS)
  const slug = new RegExp(`"slug": ?${RegExp.escape(JSON.stringify(basename(plan, ".md")))}`)
  const folders: string[] = []
  for (const record of nearest) {
    const text = await record.text().catch(() => "")
    const folder = slug.test(text) && /"cwd": ?("(?:[^"\\]|\\.)*")/.exec(text)?.[1]
    if (folder) folders.push(parse(folder))
  }
  return folders.filter((folder) => existsSync(folder))
}
