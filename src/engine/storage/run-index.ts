import { readFileSync, statSync } from "node:fs"
import { join } from "node:path"
import { version as release } from "../../../package.json"
import { sha256 } from "../base/text/hash.ts"
import { LOG_FORMAT } from "./log.ts"
import { storedRuns } from "./runs.ts"
import type { Store } from "./store.ts"
import { writePrivateFile } from "./store.ts"
import { type ListedRun, type RunSummary, summarise } from "./summary.ts"

/** Raise this when the shape of `RunSummary` changes. Each release also rebuilds the index, since its rules may differ. */
const INDEX_FORMAT = 1

/** How long after a write another one may get the same file time, on file systems with fine and with coarse times. */
const CLOCK_TICK_MS = { fine: 50, coarse: 2000 }

/** Summaries, by the stamp of the log that each was made from. */
export type RunIndex = Map<string, RunSummary>

/**
 * Summarises the repository's runs, newest first. The summaries are cached in an index, since reading thousands of logs
 * takes seconds. One is used only while its log's stamp is unchanged, and an unreadable log is never cached.
 */
export function listRuns(store: Store): ListedRun[] {
  const file = join(store.dir, "run-index.jsonl")
  const cached = readIndex(file)
  const index: RunIndex = new Map()
  const runs = storedRuns(store).map((stored) => {
    // The stamp is taken first, so that a write during the read makes the entry stale.
    const stamp = stampOf(stored.id, stored.file)
    const listed = (stamp && cached.get(stamp)) || summarise(stored)
    if (stamp && !("damage" in listed)) index.set(stamp, listed)
    return listed
  })
  if (index.size !== cached.size || index.keys().some((stamp) => !cached.has(stamp))) writeIndex(file, index)
  return runs
}

/**
 * Identifies the present content of a log. It includes the change time, which every write moves and no program can set
 * back. A log that changed a moment ago has no stamp, since its next write might not move that time.
 */
function stampOf(id: string, file: string): string | undefined {
  try {
    const { ino, size, mtimeMs, ctimeMs } = statSync(file)
    const tick = ctimeMs % 1000 === 0 ? CLOCK_TICK_MS.coarse : CLOCK_TICK_MS.fine
    return Date.now() - ctimeMs > tick ? `${id}:${ino}:${size}:${mtimeMs}:${ctimeMs}` : undefined
  } catch {
    return undefined
  }
}

function headerOf(body: string, writtenBy: string): string {
  return JSON.stringify({
    format: INDEX_FORMAT,
    logFormat: LOG_FORMAT.version,
    release: writtenBy,
    sha256: sha256(body),
  })
}

/** Reads the index. One that is missing, damaged or from another release counts as empty, and so is rebuilt. */
export function readIndex(file: string, writtenBy: string = release): RunIndex {
  try {
    const [header, body = ""] = readFileSync(file, "utf8").split("\n")
    return new Map(header === headerOf(body, writtenBy) ? JSON.parse(body) : [])
  } catch {
    return new Map()
  }
}

function writeIndex(file: string, index: RunIndex): void {
  const body = JSON.stringify([...index])
  try {
    writePrivateFile(file, `${headerOf(body, release)}\n${body}\n`)
  } catch {
    // The index only saves time, so runs can still be listed from a full or read-only folder.
  }
}
