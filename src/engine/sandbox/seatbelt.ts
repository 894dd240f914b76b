import { existsSync, realpathSync } from "node:fs"
import { join } from "node:path"
import { shellQuote } from "../base/shell-quote.ts"
import { environmentOf, type Layout } from "./layout.ts"
import type { Launch } from "./process.ts"

// The library leaves these writable unless it is told otherwise.
const SHARED_SCRATCH = ["/tmp/claude", "/private/tmp/claude"]
const ALWAYS_READABLE = ["/dev", "/System/Volumes/Preboot/Cryptexes", "/System/Cryptexes"]

/** Builds the call that runs `argv` in a workbench's copy with all of the user's rights. */
export function withoutSandbox(layout: Layout, argv: readonly string[]): Launch {
  const { scratch } = layout
  const env = environmentOf(layout, join(scratch, "home"), join(scratch, "tmp"))
  return { argv: [...argv], cwd: join(scratch, "tree"), env }
}

/** The paths that a command may read and write on macOS. Everything else is denied. */
function seatbeltPolicy(layout: Layout): Record<"denyRead" | "allowRead" | "allowWrite" | "denyWrite", string[]> {
  const { scratch, checkout, lent, history, toolchains } = layout
  const writable = ["tree", "home", "tmp", ...(history ? ["git"] : [])].map((name) => join(scratch, name))
  const readable = [...toolchains.system, ...toolchains.user, ...lent.map((path) => join(checkout, path))]
  const real = [...readable, ...(history ? [history] : [])].filter(existsSync).map((path) => realpathSync(path))
  return {
    denyRead: ["/", ...layout.hidden, ...toolchains.secrets],
    allowRead: [...new Set([...ALWAYS_READABLE, ...readable, ...real, ...writable])],
    allowWrite: writable,
    denyWrite: SHARED_SCRATCH,
  }
}

/**
 * Builds the call that runs `argv` under macOS's own sandbox. The library is never initialized: that would start a
 * proxy for allowed hosts, and there are none.
 */
export async function inSeatbelt(layout: Layout, argv: readonly string[]): Promise<Launch> {
  const { SandboxManager } = await import("@anthropic-ai/sandbox-runtime")
  const plain = withoutSandbox(layout, argv)
  // The variables are set once more on the inside, because the library adds some of its own.
  const variables = Object.entries(plain.env).map(([name, value]) => `${name}=${value}`)
  const line = ["/usr/bin/env", "-i", ...variables, ...argv].map(shellQuote).join(" ")
  const policy = seatbeltPolicy(layout)
  const literal = (paths: string[]): { path: string; literal: true }[] => paths.map((path) => ({ path, literal: true }))
  const filesystem = {
    denyRead: literal(policy.denyRead),
    allowRead: literal(policy.allowRead),
    allowWrite: literal(policy.allowWrite),
    denyWrite: literal(policy.denyWrite),
  }
  const network = { allowedDomains: [], deniedDomains: [] }
  const wrapped = await SandboxManager.wrapWithSandbox(line, "/bin/bash", { filesystem, network })
  // The outer shell starts `env` and `sandbox-exec`, which must be the system's.
  return { ...plain, argv: ["/bin/bash", "-c", wrapped], env: { PATH: "/usr/bin:/bin" } }
}
