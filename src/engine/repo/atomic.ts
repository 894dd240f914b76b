import {
  chmodSync,
  chownSync,
  closeSync,
  fsyncSync,
  openSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs"
import { basename, dirname, join } from "node:path"
import { sha256 } from "../base/text/hash.ts"

/**
 * Writes a file so that readers see the old bytes or the new ones, never a mix. An existing file keeps its mode, and
 * also its owner when the process runs as root.
 */
export function writeAtomically(path: string, bytes: Uint8Array, newMode = 0o666): void {
  const old = statSync(path, { throwIfNoEntry: false })
  // The temporary name is fixed for each file, so the next write removes what a killed process left behind.
  const temporary = join(dirname(path), `.review-tui-${sha256(basename(path)).slice(0, 12)}.tmp`)
  rmSync(temporary, { force: true })
  try {
    const file = openSync(temporary, "wx", old ? 0o600 : newMode)
    try {
      writeFileSync(file, bytes)
      fsyncSync(file)
    } finally {
      closeSync(file)
    }
    if (old && process.getuid?.() === 0) chownSync(temporary, old.uid, old.gid)
    if (old) chmodSync(temporary, old.mode)
    renameSync(temporary, path)
  } finally {
    rmSync(temporary, { force: true })
  }
}
