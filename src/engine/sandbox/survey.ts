import { readdir } from "node:fs/promises"
import { join } from "node:path"
import { accessFilter } from "../repo/access.ts"

/** The parts of a repository that a scratch copy treats specially, as paths from its root. */
export interface Survey {
  /** All that the file tools refuse: secrets, git's own data and earlier runs. */
  refused: string[]
  /** Folders of installed packages. */
  dependencies: string[]
  /** Folders that a tool has marked as its cache, such as Cargo's `target`. */
  caches: string[]
}

async function walkAll(root: string, hidden: readonly string[]): Promise<Survey> {
  const whyNot = accessFilter(root, hidden)
  const survey: Survey = { refused: [], dependencies: [], caches: [] }
  async function walk(folder: string): Promise<void> {
    const entries = await readdir(join(root, folder), { withFileTypes: true }).catch(() => undefined)
    // A folder that cannot be listed may still let a file be opened by its name.
    if (!entries) return void survey.refused.push(folder)
    const has = (name: string): boolean => folder !== "" && entries.some((entry) => entry.name === name)
    const isDependency = /(^|\/)node_modules$/.test(folder) || has("pyvenv.cfg") || has("conda-meta")
    if (isDependency) survey.dependencies.push(folder)
    else if (has("CACHEDIR.TAG")) survey.caches.push(folder)
    const inner: string[] = []
    for (const entry of entries) {
      const path = folder ? `${folder}/${entry.name}` : entry.name
      if (whyNot(path)) survey.refused.push(path)
      else if (entry.isDirectory()) inner.push(path)
    }
    // Installed packages are public, and break without files that look like secrets, such as `cacert.pem`.
    if (!isDependency) await Promise.all(inner.map(walk))
  }
  await walk("")
  return survey
}

const underWay = new Map<string, Promise<Survey>>()

/** Walks the repository, ignored folders too, since that is where secrets are kept. Agents that start together share one walk. */
export function surveyOf(root: string, hidden: readonly string[]): Promise<Survey> {
  const key = JSON.stringify([root, hidden])
  const walk = underWay.get(key) ?? walkAll(root, hidden).finally(() => underWay.delete(key))
  underWay.set(key, walk)
  return walk
}
