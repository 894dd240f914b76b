import { copyFileSync, existsSync, mkdirSync, statSync, utimesSync } from "node:fs"
import { join, resolve } from "node:path"
import { isArtifact } from "../repo/artifact-folder.ts"
import { asInput, fieldsOf, git, gitBytes, nameOf, tryGit, withoutFilters } from "./git.ts"
import { gitFolder } from "./repository.ts"
import { scratchFolder } from "./scratch.ts"

export const MODES = { absent: "000000", link: "120000", submodule: "160000", nested: "040000" }

/** One version of a file. `blob` is null where it is to be read from the working tree. */
export interface Side {
  path: string
  /** The name as `fieldsOf` gives it. */
  rawPath: string
  mode: string
  blob: string | null
}

/** A file that differs. A side is null where the file is not there. */
export interface Entry {
  before: Side | null
  after: Side | null
}

// Plumbing reads none of the settings that shape what `git diff` prints.
const RAW = ["--raw", "-z", "--no-abbrev", "--find-renames", "-l2000", "--ignore-submodules=dirty"]

export async function committedEntries(root: string, base: string, head: string): Promise<Entry[]> {
  return parse(await gitBytes(root, ["diff-tree", "-r", ...RAW, base, head, "--"]))
}

/** Untracked files are entered in a copy of the index, so that git sees a move among them as a rename. */
export async function workingEntries(root: string, base: string): Promise<Entry[]> {
  using scratch = scratchFolder()
  const [env, listed] = await Promise.all([
    scratchIndex(root, scratch.path),
    gitBytes(root, ["ls-files", "-z", "--others", "--exclude-standard"]),
  ])
  // What `--artifacts` wrote is nobody's change until somebody adds it to git.
  const untracked = fieldsOf(listed).filter((path) => !(isArtifact(path) && path.endsWith(".md")))
  const nested = untracked.filter((path) => path.endsWith("/")).map((path) => path.slice(0, -1))
  const files = untracked.filter((path) => !path.endsWith("/"))
  const empty = await git(root, ["hash-object", "-w", "--stdin"], { env })
  await tryGit(root, ["update-index", "-q", "--refresh"], { env })
  const input = asInput(files.map((path) => `100644 ${empty}\t${path}`))
  await git(root, ["update-index", "-z", "--add", "--replace", "--index-info"], { env, input })
  const entries = parse(await gitBytes(root, ["diff-index", ...RAW, base, "--"], { env }))
  return [
    ...entries.map(({ before, after }) => ({ before, after: after && onDisk(root, after) })),
    ...nested.map((path) => ({ before: null, after: sideOf(path, MODES.nested, null) })),
  ]
}

/** The file on disk is what agents read and fixes edit. Only what a sparse checkout leaves out is taken from git. */
function onDisk(root: string, side: Side): Side {
  const isSparse = /[^0]/.test(side.blob ?? "") && !existsSync(join(root, side.path))
  return isSparse ? side : { ...side, blob: null }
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

function sideOf(rawPath: string, mode: string, blob: string | null): Side | null {
  return mode === MODES.absent ? null : { path: nameOf(rawPath), rawPath, mode, blob }
}

/** Each record is `:MODE MODE BLOB BLOB STATUS`, then one name, or two for a rename. */
function parse(output: Buffer): Entry[] {
  const fields = fieldsOf(output).values()
  const next = (): string => fields.next().value ?? ""
  const entries: Entry[] = []
  for (let record = next(); record !== ""; record = next()) {
    const [oldMode = "", newMode = "", oldBlob = "", newBlob = "", status = ""] = record.slice(1).split(" ")
    const from = next()
    const to = status.startsWith("R") ? next() : from
    entries.push({ before: sideOf(from, oldMode, oldBlob), after: sideOf(to, newMode, newBlob) })
  }
  return entries
}

export function sidesOf({ before, after }: Entry): Side[] {
  return [after, before].filter((side) => side !== null)
}

export function pathOf(entry: Entry): string {
  return sidesOf(entry)[0]?.path ?? ""
}

export function pathsOf(entries: readonly Entry[]): string[] {
  return [...new Set(entries.flatMap(sidesOf).map(({ path }) => path))]
}

/** Of a rename with one name among `paths`, the other half stays. */
export function without(entries: readonly Entry[], paths: readonly string[]): Entry[] {
  const unwanted = new Set(paths)
  const kept = (side: Side | null): Side | null => (side && !unwanted.has(side.path) ? side : null)
  return entries
    .map(({ before, after }) => ({ before: kept(before), after: kept(after) }))
    .filter(({ before, after }) => before || after)
}
