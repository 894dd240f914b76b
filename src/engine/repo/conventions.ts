import { existsSync, statSync } from "node:fs"
import { basename, dirname, isAbsolute, join, relative } from "node:path"
import { foldersOver } from "../base/paths.ts"
import { readTextFile } from "../base/text/file.ts"
import { splitFrontMatter } from "../base/text/front-matter.ts"
import type { Document } from "../schema/target.ts"
import { resolveInside } from "./access.ts"

const AT_ROOT = ["AGENTS.md", "CLAUDE.md", ".review-tui/rules.md"]
const IN_ANY_FOLDER = ["AGENTS.override.md", "AGENTS.md", "CLAUDE.md", ".claude/CLAUDE.md"]
const RULES_FOLDER = ".claude/rules"
const MAX_IMPORT_DEPTH = 5
/** The most characters to include besides the files in `AT_ROOT`. A file that does not fit is only named. */
const BUDGET = 100_000
const TOO_LONG = "[Too long to include. Read this file for its rules.]"

/**
 * Reads the rules that a coding agent would load to work on `paths`: those at the root, those in the folders above each
 * path, and whatever they import. A file that repeats another, or that agents may not read, is left out.
 */
export async function readConventions(
  root: string,
  paths: readonly string[] = [],
  hidden: readonly string[] = [],
): Promise<Document[]> {
  const documents: Document[] = []
  const visited = new Set<string>()
  const texts = new Set<string>()
  let room = BUDGET

  async function include(path: string, depth: number): Promise<void> {
    if (!existsSync(join(root, path))) return
    const place = resolveInside(root, path, hidden)
    if (!place.ok || visited.has(place.absolute) || !statSync(place.absolute).isFile()) return
    // An import may lead to anything, such as an image, so only the other files must be readable.
    const { text } = await readTextFile(place.absolute, path).catch((error: unknown) => {
      if (depth === 0) throw error
      return { text: "" }
    })
    if (text.trim() === "" || (depth === 0 && !appliesTo(path, text, paths))) return
    visited.add(place.absolute)
    if (!texts.has(text.trim())) {
      texts.add(text.trim())
      const cost = AT_ROOT.includes(path) ? 0 : text.length
      documents.push({ path, text: cost <= room ? text : TOO_LONG })
      if (cost <= room) room -= cost
    }
    if (depth === MAX_IMPORT_DEPTH) return
    for (const name of importsOf(text)) {
      await include(isAbsolute(name) ? relative(root, name) : join(dirname(path), name), depth + 1)
    }
  }

  const inside = paths.filter((path) => !isAbsolute(path) && !path.startsWith(".."))
  const folders = [...new Set([".", ...inside.flatMap(foldersOver)])].sort()
  const nearby = folders.flatMap((folder) => IN_ANY_FOLDER.map((name) => join(folder, name)))
  const rules = await Promise.all(folders.map((folder) => rulesIn(root, join(folder, RULES_FOLDER))))
  for (const path of new Set([...AT_ROOT, ...nearby, ...rules.flat()])) await include(path, 0)
  return documents
}

async function rulesIn(root: string, folder: string): Promise<string[]> {
  if (!existsSync(join(root, folder)) || !resolveInside(root, folder).ok) return []
  const found = new Bun.Glob("**/*.md").scan({ cwd: join(root, folder), onlyFiles: false })
  return (await Array.fromAsync(found).catch(() => [])).sort().map((name) => join(folder, name))
}

/** Whether a file applies to any of `paths`. One in `.claude/rules` may limit itself with globs in its front matter. */
function appliesTo(path: string, text: string, paths: readonly string[]): boolean {
  const at = path.indexOf(`${RULES_FOLDER}/`)
  const globs = at === -1 ? [] : globsOf(text).map((glob) => new Bun.Glob(join(path.slice(0, at), glob)))
  return globs.length === 0 || paths.some((one) => globs.some((glob) => glob.match(one) || glob.match(basename(one))))
}

function globsOf(text: string): string[] {
  try {
    const { paths = [] } = Object(Bun.YAML.parse(splitFrontMatter(text).yaml))
    // A comma separates globs, except inside braces.
    return [paths].flat().flatMap((globs: string) => globs.split(/,\s*(?![^{]*\})/))
  } catch {
    // A rule whose limits cannot be read applies everywhere.
    return []
  }
}

/** Lists the paths that a text imports with `@path`. As in Claude Code, one inside code is no import. */
function importsOf(text: string): string[] {
  const prose = text.replace(/^ *(```|~~~).*?^ *\1|`[^`\n]*`/gms, "")
  const names = prose.match(/(?<=(?:^|[\s(*])@)(?:\\ |\S)+/g) ?? []
  return names.map((name) => name.replace(/#.*|[.,;:!?)*]+$/, "").replaceAll("\\ ", " "))
}
