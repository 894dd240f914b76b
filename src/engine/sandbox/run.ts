import { existsSync } from "node:fs"
import { mkdtemp, realpath, rm } from "node:fs/promises"
import { tmpdir } from "node:os"
import { delimiter, isAbsolute, join } from "node:path"
import { fileURLToPath } from "node:url"
import { shellQuote } from "../base/shell-quote.ts"
import type { Scope } from "../schema/backend.ts"
import { type Bounds, type CommandResult, runBounded } from "./bounded.ts"
import { unreadablePaths } from "./unreadable.ts"

// The sandbox library leaves these folders writable unless they are denied.
const SHARED_SCRATCH = ["/tmp/claude", "/private/tmp/claude"]

const literal = (path: string): { path: string; literal: true } => ({ path, literal: true })

/** Finds bash, preferring the system's, since one in the home folder cannot be read in the sandbox. */
export function bashPath(): string | null {
  return existsSync("/bin/bash") ? "/bin/bash" : Bun.which("bash")
}

function cleanEnvironment(scratch: string): Record<string, string> {
  // A relative entry would let the repository supply the sandbox's own programs.
  const folders = (process.env.PATH ?? "").split(delimiter).filter((folder) => isAbsolute(folder))
  const PATH = folders.join(delimiter) || "/usr/bin:/bin"
  const LANG = process.platform === "darwin" ? "en_US.UTF-8" : "C.UTF-8"
  return { PATH, HOME: scratch, TMPDIR: scratch, LANG, TERM: "dumb", NO_COLOR: "1" }
}

/** Runs a command with a temporary home and a clean environment. `enclose` may wrap the command line in a sandbox. */
async function run(
  command: string,
  root: string,
  bounds: Bounds,
  enclose: (line: string, scratch: string, bash: string) => Promise<string>,
): Promise<CommandResult> {
  const bash = bashPath() ?? "bash"
  const scratch = await realpath(await mkdtemp(join(tmpdir(), "review-tui-command-")))
  try {
    const env = cleanEnvironment(scratch)
    // The environment is set again inside the sandbox, because the library adds variables, some of them inherited.
    const variables = Object.entries(env).map(([name, value]) => `${name}=${value}`)
    const line = ["/usr/bin/env", "-i", ...variables, bash, "-c", command].map(shellQuote).join(" ")
    const enclosed = await enclose(line, scratch, bash)
    return await runBounded(["/bin/sh", "-c", 'exec "$0" -c "$1" 2>&1', bash, enclosed], root, env, bounds)
  } finally {
    await rm(scratch, { recursive: true, force: true }).catch(() => {})
  }
}

/** Runs a command without a sandbox: it has a clean environment and limits, but all of the user's rights. */
export function runUnconfined(command: string, root: string, bounds: Bounds): Promise<CommandResult> {
  return run(command, root, bounds, async (line) => line)
}

/**
 * Runs a command in the sandbox. The library is never initialized, since that would start a proxy for allowed hosts,
 * and there are none. Each command passes its whole policy instead, so calls on different repositories share nothing.
 */
export async function runConfined(command: string, scope: Scope, bounds: Bounds): Promise<CommandResult> {
  const { SandboxManager } = await import("@anthropic-ai/sandbox-runtime")
  // The library's Unix socket filter must stay readable: it runs in the sandbox and usually lives in the home folder.
  const helpers = fileURLToPath(new URL("../vendor/seccomp", import.meta.resolve("@anthropic-ai/sandbox-runtime")))
  const unreadable = await unreadablePaths(scope, bounds.signal)
  let isWrapped = false
  try {
    return await run(command, scope.root, bounds, async (line, scratch, bash) => {
      const filesystem = {
        denyRead: unreadable.map(literal),
        allowRead: [scope.root, scratch, helpers].map(literal),
        allowWrite: [literal(scratch)],
        denyWrite: SHARED_SCRATCH.map(literal),
      }
      const policy = { filesystem, network: { allowedDomains: [], deniedDomains: [] } }
      const wrapped = await SandboxManager.wrapWithSandbox(line, bash, policy, bounds.signal)
      isWrapped = true
      return wrapped
    })
  } finally {
    if (isWrapped) SandboxManager.cleanupAfterCommand()
  }
}
