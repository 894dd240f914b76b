import { existsSync, realpathSync } from "node:fs"
import { readdir } from "node:fs/promises"
import { homedir } from "node:os"
import { isAbsolute, join } from "node:path"
import { accessFilter } from "../repo/access.ts"
import { historyFolder } from "../repo/root.ts"
import type { Scope } from "../schema/backend.ts"

const PRIVATE_VARIABLES = ["HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_RUNTIME_DIR"]

/** Lists every path that the file tools refuse. Ignored folders are walked too, since secrets are often kept there. */
export async function refusedIn({ root, hidden }: Scope, signal: AbortSignal): Promise<string[]> {
  const whyNot = accessFilter(root, hidden)
  const refused: string[] = []
  async function walk(folder: string): Promise<void> {
    signal.throwIfAborted()
    const entries = await readdir(join(root, folder), { withFileTypes: true }).catch(() => undefined)
    // A folder that cannot be listed may still let a file be opened by its name.
    if (!entries) refused.push(folder)
    const inner: string[] = []
    for (const entry of entries ?? []) {
      const path = folder ? `${folder}/${entry.name}` : entry.name
      if (whyNot(path)) refused.push(path)
      else if (entry.isDirectory()) inner.push(path)
    }
    await Promise.all(inner.map(walk))
  }
  await walk("")
  return refused.map((path) => join(root, path))
}

/**
 * Lists the real paths that a command may not read. The repository itself may lie inside one of them. The git history
 * is included because it can hold secrets and, for a linked worktree, lies outside the root.
 */
export async function unreadablePaths(scope: Scope, signal: AbortSignal): Promise<string[]> {
  const personal = [homedir(), ...PRIVATE_VARIABLES.map((name) => process.env[name]), "/run/secrets"]
  const all = [...personal, ...scope.hidden, historyFolder(scope.root), ...(await refusedIn(scope, signal))]
  const real = all.flatMap((path) => (path && isAbsolute(path) && existsSync(path) ? [realpathSync(path)] : []))
  // A container's user may have `/` as a home.
  return [...new Set(real)].filter((path) => path !== "/" && path !== scope.root)
}
