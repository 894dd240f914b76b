import { existsSync, lstatSync, mkdtempSync, readdirSync, realpathSync, rmSync } from "node:fs"
import { rm } from "node:fs/promises"
import { tmpdir } from "node:os"
import { join } from "node:path"

const PREFIX = "review-tui-scratch-"
const ABANDONED_MS = 60 * 60 * 1000

/** Deletes the folder `$0`. Overlays and Go's module cache leave folders that their owner must first make writable. */
const FORCE_REMOVE = 'PATH=/usr/bin:/bin:$PATH; rm -rf "$0" || { chmod -R u+rwX "$0"; rm -rf "$0"; }'
const QUIET = { stdout: "ignore", stderr: "ignore", cwd: "/" } as const

export interface ScratchFolder extends Disposable, AsyncDisposable {
  path: string
}

let processFolder: string | undefined

/** The folder that holds all of this process's scratch folders. It goes when the process does, however that ends. */
function ownFolder(): string {
  if (processFolder && existsSync(processFolder)) return processFolder
  sweepScratch()
  const path = realpathSync(mkdtempSync(join(tmpdir(), `${PREFIX}${process.pid}-`)))
  // This shell waits for its input to close, which happens even after a SIGKILL, when no handler of ours can run.
  const janitor = Bun.spawn(["/bin/sh", "-c", `read _; ${FORCE_REMOVE}`, path], {
    ...QUIET,
    stdin: "pipe",
    detached: true,
  })
  janitor.unref()
  process.on("exit", () => {
    removeTreeSync(path)
    janitor.kill()
  })
  processFolder = path
  return path
}

/** Makes a private temporary folder. It is deleted when it is disposed, or else when the process ends. */
export function scratchFolder(): ScratchFolder {
  const path = mkdtempSync(join(ownFolder(), "/"))
  return { path, [Symbol.dispose]: () => removeTreeSync(path), [Symbol.asyncDispose]: () => removeTree(path) }
}

export async function removeTree(path: string): Promise<void> {
  await rm(path, { recursive: true, force: true }).catch(
    () => Bun.spawn(["/bin/sh", "-c", FORCE_REMOVE, path], QUIET).exited,
  )
}

function removeTreeSync(path: string): void {
  try {
    rmSync(path, { recursive: true, force: true })
  } catch {
    Bun.spawnSync(["/bin/sh", "-c", FORCE_REMOVE, path], QUIET)
  }
}

/**
 * Deletes the folders that a power cut, or a kill of every process, left behind. Only old ones go, because a process
 * in another container may share the temporary folder and look dead from here.
 */
export function sweepScratch(parent = tmpdir()): void {
  for (const name of readdirSync(parent)) {
    const pid = name.match(new RegExp(`^${PREFIX}(\\d+)-`))?.[1]
    const stats = pid ? lstatSync(join(parent, name), { throwIfNoEntry: false }) : undefined
    const isOldAndOurs = stats && stats.uid === process.getuid?.() && Date.now() - stats.mtimeMs > ABANDONED_MS
    if (isOldAndOurs && !isRunning(Number(pid))) removeTreeSync(join(parent, name))
  }
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0)
  } catch {
    return false
  }
}
