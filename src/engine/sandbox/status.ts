import { mkdtemp, realpath, rm } from "node:fs/promises"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { messageOf } from "../base/errors.ts"
import { oneLine } from "../base/text/printable.ts"
import { findProgram } from "../repo/programs.ts"
import { bashPath, runConfined } from "./run.ts"

export interface SandboxStatus {
  available: boolean
  /** System packages, by the name that package managers know them by. */
  missing: string[]
  /** Why the sandbox is unavailable and how to fix that, in whole sentences. */
  remedy: string | null
}

/** The programs that the sandbox library takes from PATH and runs outside the sandbox. */
const UNCONFINED = ["bwrap", "rg", "env", "sandbox-exec"]
const TRIAL_MS = 20_000
const MAX_QUOTED = 200
const NAMESPACES =
  "bubblewrap must be allowed to make user namespaces: on Ubuntu give it an AppArmor profile, " +
  "and in a container allow them in its security options."

const unavailable = (remedy: string, missing: string[] = []): SandboxStatus => ({ available: false, missing, remedy })

/** Runs a test command to prove that the sandbox confines it. Returns what went wrong, if anything did. */
async function trial(): Promise<string | undefined> {
  const root = await realpath(await mkdtemp(join(tmpdir(), "review-tui-trial-")))
  try {
    const bounds = { signal: new AbortController().signal, timeoutMs: TRIAL_MS }
    const { output, code } = await runConfined(
      "{ : > written; } 2>/dev/null || echo confined",
      { root, hidden: [] },
      bounds,
    )
    return code === 0 && output.includes("confined") ? undefined : output || "a trial command was not confined"
  } finally {
    await rm(root, { recursive: true, force: true })
  }
}

async function examine(PATH: string): Promise<SandboxStatus> {
  const isLinux = process.platform === "linux"
  if (!isLinux && process.platform !== "darwin") return unavailable("The sandbox needs Linux, WSL 2 or macOS.")
  const missing = [...(isLinux && !Bun.which("bwrap", { PATH }) ? ["bubblewrap"] : []), ...(bashPath() ? [] : ["bash"])]
  if (missing.length > 0) return unavailable(`Install ${missing.join(" and ")} with your package manager.`, missing)
  // Without the library's filter a command could reach a daemon, such as Docker's, through its socket.
  if (isLinux && process.arch !== "x64" && process.arch !== "arm64")
    return unavailable("On Linux the sandbox needs an x64 or arm64 processor.")
  const fault = await trial().catch(messageOf)
  if (fault === undefined) return { available: true, missing: [], remedy: null }
  const advice = isLinux ? NAMESPACES : "It cannot start inside another sandbox."
  return unavailable(`The sandbox does not start (${oneLine(fault).slice(0, MAX_QUOTED)}). ${advice}`)
}

const working = new Set<string>()

/** Checks whether the sandbox works. Only success is cached, so installing a missing package takes effect mid-run. */
export async function sandboxStatus(root: string): Promise<SandboxStatus> {
  const PATH = process.env.PATH ?? ""
  const supplied = UNCONFINED.find(
    (name) => (Bun.which(name, { PATH }) ?? undefined) !== findProgram(name, process.env, root),
  )
  if (supplied) return unavailable(`PATH leads to the repository's own ${supplied}. Take that folder off PATH.`)
  if (working.has(PATH)) return { available: true, missing: [], remedy: null }
  const status = await examine(PATH)
  if (status.available) working.add(PATH)
  return status
}
