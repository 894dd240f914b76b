import { lstatSync, mkdtempSync, readdirSync, realpathSync, rmSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"

const PREFIX = "review-tui-git-"
const ABANDONED_MS = 60 * 60 * 1000

export function scratchFolder(): { path: string } & Disposable {
  const path = realpathSync(mkdtempSync(join(tmpdir(), `${PREFIX}${process.pid}-`)))
  return { path, [Symbol.dispose]: () => rmSync(path, { recursive: true, force: true }) }
}

/** Deletes old temporary folders that killed processes left behind. One of them may hold a whole checkout. */
export function sweepScratch(parent = tmpdir()): void {
  for (const name of readdirSync(parent)) {
    const pid = name.match(new RegExp(`^${PREFIX}(\\d+)-`))?.[1]
    const stats = pid ? lstatSync(join(parent, name), { throwIfNoEntry: false }) : undefined
    const isOldAndOurs = stats && stats.uid === process.getuid?.() && Date.now() - stats.mtimeMs > ABANDONED_MS
    if (isOldAndOurs && !isRunning(Number(pid))) rmSync(join(parent, name), { recursive: true, force: true })
  }
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0)
  } catch {
    return false
  }
}
