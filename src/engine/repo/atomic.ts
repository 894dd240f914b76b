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

/** Readers see the old bytes or the new, never a mix. An existing file keeps its mode, and its owner where we may. */
export function writeAtomically(path: string, bytes: Uint8Array, newMode = 0o666): void {
  const old = statSync(path, { throwIfNoEntry: false })
  // One name for each file, so that the next try clears away what a kill left behind.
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
