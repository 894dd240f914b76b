import { copyFileSync, existsSync, mkdirSync, statSync, utimesSync } from "node:fs"
import { join, resolve } from "node:path"
import { isArtifact } from "../repo/artifact-folder.ts"
import { decodePath, git, gitBytes, joinFields, splitFields, tryGit, withoutFilters } from "../repo/git.ts"
import { gitFolder } from "./repository.ts"
import { scratchFolder } from "./scratch.ts"

export const MODES = { absent: "000000", link: "120000", submodule: "160000", nested: "040000" }

/** One version of a file. `blob` is null where it is to be read from the working tree. */
export interface FileVersion {
  path: string
  /** The name as `fieldsOf` gives it. */
  rawPath: string
  mode: string
  blob: string | null
}

/** A file that differs. A side is null where the file is not there. */
export interface DiffEntry {
  before: FileVersion | null
  after: FileVersion | null
}

// Plumbing reads none of the settings that shape what `git diff` prints.
const RAW = ["--raw", "-z", "--no-abbrev", "--find-renames", "-l2000", "--ignore-submodules=dirty"]

export async function committedEntries(root: string, base: string, head: string): Promise<DiffEntry[]> {
  return parseRawDiff(await gitBytes(root, ["diff-tree", "-r", ...RAW, base, head, "--"]))
}

/** Untracked files are entered in a copy of the index, so that git sees a move among them as a rename. */
export async function workingEntries(root: string, base: string): Promise<DiffEntry[]> {
  using scratch = scratchFolder()
  const [env, listed] = await Promise.all([
    scratchIndex(root, scratch.path),
    gitBytes(root, ["ls-files", "-z", "--others", "--exclude-standard"]),
  ])
  // What `--artifacts` wrote is nobody's change until somebody adds it to git.
  const untracked = splitFields(listed).filter((path) => !(isArtifact(path) && path.endsWith(".md")))
  const nested = untracked.filter((path) => path.endsWith("/")).map((path) => path.slice(0, -1))
  const files = untracked.filter((path) => !path.endsWith("/"))
  const empty = await git(root, ["hash-object", "-w", "--stdin"], { env })
  await tryGit(root, ["update-index", "-q", "--refresh"], { env })
  const input = joinFields(files.map((path) => `100644 ${empty}\t${path}`))
  await git(root, ["update-index", "-z", "--add", "--replace", "--index-info"], { env, input })
  const entries = parseRawDiff(await gitBytes(root, ["diff-index", ...RAW, base, "--"], { env }))
  return [
    ...entries.map(({ before, after }) => ({ before, after: after && onDisk(root, after) })),
    ...nested.map((path) => ({ before: null, after: versionOf(path, MODES.nested, null) })),
  ]
}

/** The file on disk is what agents read and fixes edit. Only what a sparse checkout leaves out is taken from git. */
function onDisk(root: string, version: FileVersion): FileVersion {
  const isSparse = /[^0]/.test(version.blob ?? "") && !existsSync(join(root, version.path))
  return isSparse ? version : { ...version, blob: null }
}

async function scratchIndex(root: string, scratch: string): Promise<Record<string, string>> {
  const [folder, objects, filters] = await Promise.all([
    gitFolder(root),
    git(root, ["rev-parse", "--git-path", "objects"]),
    withoutFilters(root),
  ])
  const [index, copy] = [join(folder, "index"), join(scratch, "index")]
  if (existsSync(index)) {
    // Git reads a file again if it is as new as the index, so the copy must not look newer.
    const { atime, mtime } = statSync(index)
    copyFileSync(index, copy)
    utimesSync(copy, atime, mtime)
  }
  mkdirSync(join(scratch, "objects"))
  return {
    ...filters,
    GIT_INDEX_FILE: copy,
    GIT_OBJECT_DIRECTORY: join(scratch, "objects"),
    GIT_ALTERNATE_OBJECT_DIRECTORIES: `"${resolve(root, objects).replace(/["\\]/g, "\\$&")}"`,
  }
}

function versionOf(rawPath: string, mode: string, blob: string | null): FileVersion | null {
  return mode === MODES.absent ? null : { path: decodePath(rawPath), rawPath, mode, blob }
}

/** Each record is `:MODE MODE BLOB BLOB STATUS`, then one name, or two for a rename. */
function parseRawDiff(output: Buffer): DiffEntry[] {
  const fields = splitFields(output).values()
  const next = (): string => fields.next().value ?? ""
  const entries: DiffEntry[] = []
  for (let record = next(); record !== ""; record = next()) {
    const [oldMode = "", newMode = "", oldBlob = "", newBlob = "", status = ""] = record.slice(1).split(" ")
    const from = next()
    const to = status.startsWith("R") ? next() : from
    entries.push({ before: versionOf(from, oldMode, oldBlob), after: versionOf(to, newMode, newBlob) })
  }
  return entries
}

export function versionsOf({ before, after }: DiffEntry): FileVersion[] {
  return [after, before].filter((version) => version !== null)
}

export function pathOf(entry: DiffEntry): string {
  return versionsOf(entry)[0]?.path ?? ""
}

export function pathsOf(entries: readonly DiffEntry[]): string[] {
  return [...new Set(entries.flatMap(versionsOf).map(({ path }) => path))]
}

/** Of a rename with one name among `paths`, the other half stays. */
export function withoutPaths(entries: readonly DiffEntry[], paths: readonly string[]): DiffEntry[] {
  const unwanted = new Set(paths)
  const kept = (version: FileVersion | null): FileVersion | null =>
    version && !unwanted.has(version.path) ? version : null
  return entries
    .map(({ before, after }) => ({ before: kept(before), after: kept(after) }))
    .filter(({ before, after }) => before || after)
}
