import { fstatSync, lstatSync, type Stats } from "node:fs"
import { join, relative } from "node:path"
import { isArtifact } from "../../engine/repo/artifact-folder.ts"
import { listFiles } from "../../engine/repo/files.ts"
import type { AgentCall } from "../../engine/schema/backend.ts"

type Stamps = Map<string, string>

const MAX_NAMED = 5
const FILES_PER_TICK = 2000
const pendingScans = new Map<string, Promise<Stamps>>()

function statOf(look: () => Stats): Stats | undefined {
  try {
    return look()
  } catch {
    return undefined
  }
}

async function stampsOf(root: string): Promise<Stamps> {
  // Our own output may have been sent to a file in the repository.
  const outputs = [1, 2].map((descriptor) => statOf(() => fstatSync(descriptor)))
  const stamps: Stamps = new Map()
  for (const [at, path] of (await listFiles(root)).entries()) {
    if (at % FILES_PER_TICK === 0) await Bun.sleep(0)
    const stat = statOf(() => lstatSync(join(root, path)))
    if (!stat || outputs.some((output) => output?.ino === stat.ino && output.dev === stat.dev)) continue
    stamps.set(path, `${stat.size} ${stat.mtimeMs} ${stat.mode}`)
  }
  return stamps
}

/** Records the state of every file that git does not ignore. The returned function names the files changed since. */
export async function watchTree({ root, hidden }: AgentCall): Promise<() => Promise<string | undefined>> {
  // The agents of a round start together and share one scan.
  const look = pendingScans.get(root) ?? stampsOf(root).finally(() => pendingScans.delete(root))
  pendingScans.set(root, look)
  const before = await look
  const isOurs = (path: string): boolean =>
    isArtifact(path) || hidden.some((folder) => `${path}/`.startsWith(`${relative(root, folder)}/`))
  return async () => {
    const after = await stampsOf(root)
    const changed = [...new Set([...before.keys(), ...after.keys()])]
      .filter((path) => before.get(path) !== after.get(path) && !isOurs(path))
      .sort()
    const more = changed.length > MAX_NAMED ? ` and ${changed.length - MAX_NAMED} more` : ""
    return changed.length > 0 ? changed.slice(0, MAX_NAMED).join(", ") + more : undefined
  }
}
