import { existsSync } from "node:fs"
import { join, resolve } from "node:path"
import { readTextFile } from "../base/text/file.ts"
import { linesOf } from "../base/text/stream-lines.ts"
import { accessFilter } from "./access.ts"
import { queryGit } from "./git.ts"
import { ripgrepPath } from "./ripgrep.ts"

export interface SearchQuery {
  pattern: string
  literal: boolean
  /** The file or folder to search, relative to the root. It must have passed `resolveInside`. */
  path: string
  glob: string | null
  limit: number
}

export interface SearchMatch {
  path: string
  line: number
  text: string
}

export type SearchResult = { matches: SearchMatch[]; end: "all" | "limit" | "time" } | { error: string }

/** Text in ripgrep's JSON output. Anything that is not UTF-8 comes as base64 bytes. */
type RipgrepText = { text: string } | { bytes: string }
type RipgrepEvent =
  | {
      type: "match"
      data: { path: RipgrepText; lines: RipgrepText; line_number: number; submatches: { start: number }[] }
    }
  | { type: "begin" | "end" | "summary" }

const OPTIONS = "--json --no-config --no-messages --hidden --no-ignore-dot --smart-case --sort=path"
const SHOWN_BYTES = 300
const TIME_LIMIT_MS = 20_000

const bytesOf = (data: RipgrepText): Buffer =>
  "text" in data ? Buffer.from(data.text) : Buffer.from(data.bytes, "base64")

/** Cuts a long line down to the part around the match. */
function excerpt(line: Buffer, at: number): string {
  const start = line.length > SHOWN_BYTES ? Math.max(0, at - SHOWN_BYTES / 3) : 0
  const text = line.toString("utf8", start, start + SHOWN_BYTES).replace(/^\ufffd+|\ufffd+$/g, "")
  return `${start > 0 ? "…" : ""}${text.trimEnd()}${start + SHOWN_BYTES < line.length ? "…" : ""}`
}

/** Converts a line of a file in an older encoding to UTF-8, so that it reads as it does in the whole file. */
async function decodedLine(file: string, line: number): Promise<Buffer | undefined> {
  const text = await readTextFile(file, file).then(
    ({ text }) => text.split("\n", line)[line - 1],
    () => undefined,
  )
  return text === undefined ? undefined : Buffer.from(text)
}

/**
 * Whether git ignores all that is under `path`, as it does an installed package. Such a folder is searched whole, since
 * a rule such as `dist/` or `lib/` would otherwise hide the package's code.
 */
async function isIgnoredFolder(root: string, path: string): Promise<boolean> {
  if (resolve(root, path) === root) return false
  return (await queryGit(root, ["ls-files", "--cached", "--others", "--exclude-standard", "--", path])) === ""
}

/**
 * Searches with ripgrep and returns matching lines sorted by path. It follows no symlinks, and silently skips files
 * that agents may not see. Each of `folders` holds a part of the repository, and they are searched in turn.
 */
export async function search(
  root: string,
  hidden: readonly string[],
  query: SearchQuery,
  signal: AbortSignal,
  folders: readonly string[] = [root],
): Promise<SearchResult> {
  const whyNot = accessFilter(root, hidden)
  const matches: SearchMatch[] = []
  for (const folder of folders) {
    const found = await searchFolder(folder, whyNot, { ...query, limit: query.limit - matches.length }, signal)
    if ("error" in found) return found
    matches.push(...found.matches)
    if (found.end !== "all") return { matches, end: found.end }
  }
  return { matches, end: "all" }
}

async function searchFolder(
  root: string,
  whyNot: (path: string) => string | undefined,
  query: SearchQuery,
  signal: AbortSignal,
): Promise<SearchResult> {
  const command = [await ripgrepPath(), ...OPTIONS.split(" "), "--crlf", `--regexp=${query.pattern}`]
  // A .gitignore above the root, such as a home folder's `*`, must not make a search come up empty.
  if (!existsSync(join(root, ".git"))) command.push("--no-require-git", "--no-ignore-parent")
  if (await isIgnoredFolder(root, query.path)) command.push("--no-ignore")
  if (query.literal) command.push("--fixed-strings")
  if (query.glob) command.push(`--glob=${query.glob}`)
  command.push("--glob=!.git", "--", `./${query.path}`)
  const child = Bun.spawn(command, { cwd: root, stdin: "ignore", stderr: "pipe", timeout: TIME_LIMIT_MS, signal })
  const matches: SearchMatch[] = []
  for await (const json of linesOf(child.stdout)) {
    // The time limit can stop ripgrep in the middle of a line.
    if (!json.endsWith("\n")) break
    const event: RipgrepEvent = JSON.parse(json)
    if (event.type === "summary") return { matches, end: "all" }
    if (event.type !== "match") continue
    const path = bytesOf(event.data.path).toString().slice("./".length)
    if (whyNot(path)) continue
    if (matches.length === query.limit) {
      child.kill()
      return { matches, end: "limit" }
    }
    const { lines, line_number: line, submatches } = event.data
    const decoded = "bytes" in lines ? await decodedLine(join(root, path), line) : undefined
    matches.push({ path, line, text: excerpt(decoded ?? bytesOf(lines), submatches[0]?.start ?? 0) })
  }
  await child.exited
  return child.signalCode ? { matches, end: "time" } : { error: (await child.stderr.text()).trim() }
}
