import { existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync, symlinkSync } from "node:fs"
import { delimiter, dirname, isAbsolute, join } from "node:path"

const AGENTS = ["claude", "codex"]
const MIRRORS = join(import.meta.dir, "../../node_modules/.cache/test-path")

/** The developer's PATH with Bun first, less any real coding agent: a test must never spend their subscription. */
export function pathWithoutAgents(path = process.env.PATH ?? ""): string {
  const folders = [dirname(process.execPath), ...path.split(delimiter)].filter((folder) => isAbsolute(folder))
  return [...new Set(folders)].map((folder) => (holdsAgent(folder) ? mirrorOf(folder) : folder)).join(delimiter)
}

function holdsAgent(folder: string): boolean {
  return AGENTS.some((name) => existsSync(join(folder, name)))
}

/** Links to the folder's other programs, since git or Bun may be among them. Kept for later test runs. */
function mirrorOf(folder: string): string {
  const names = readdirSync(folder).filter((name) => !AGENTS.includes(name))
  const mirror = join(MIRRORS, Bun.hash([folder, ...names].join("/")).toString(36))
  if (existsSync(mirror)) return mirror
  mkdirSync(MIRRORS, { recursive: true })
  const draft = mkdtempSync(`${mirror}-`)
  for (const name of names) symlinkSync(join(folder, name), join(draft, name))
  try {
    renameSync(draft, mirror)
  } catch (error) {
    // Another test run may have been quicker.
    rmSync(draft, { recursive: true })
    if (!existsSync(mirror)) throw error
  }
  return mirror
}
