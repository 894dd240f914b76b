import { existsSync, mkdirSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { messageOf } from "../base/errors.ts"
import { shellQuote } from "../base/shell-quote.ts"
import { oneLine } from "../base/text/printable.ts"
import { findProgram } from "../repo/programs.ts"
import { scratchFolder } from "../repo/scratch.ts"

export interface SandboxStatus {
  available: boolean
  /** System packages, by the name that package managers know them by. */
  missing: string[]
  /** The cause and the way out, in whole sentences. */
  remedy: string | null
}

const TRIAL_MS = 20_000
const MAX_QUOTED = 200
const NAMESPACES =
  "bubblewrap must be allowed to make user namespaces: on Ubuntu give it an AppArmor profile, " +
  "and in a container allow them in its security options."

const unavailable = (remedy: string, missing: string[] = []): SandboxStatus => ({ available: false, missing, remedy })

/** Runs one command for real, since being installed is not enough. Returns what went wrong, if anything did. */
async function trial(checkout: string): Promise<string | undefined> {
  const { Workbench } = await import("./workbench.ts")
  await using folder = scratchFolder()
  const [root, outside] = [join(folder.path, "repository"), join(folder.path, "outside")]
  mkdirSync(root)
  writeFileSync(outside, "")
  await using workbench = new Workbench({ root, hidden: [] }, { limits: { timeMs: TRIAL_MS }, distrusted: checkout })
  const command = `: > written && ! { : < ${shellQuote(outside)}; } 2>/dev/null && echo confined`
  const { output } = await workbench.run(command, new AbortController().signal)
  const isConfined = output.includes("confined") && !existsSync(join(root, "written"))
  return isConfined ? undefined : output || "a trial command was not confined"
}

async function examine(root: string): Promise<SandboxStatus> {
  const isLinux = process.platform === "linux"
  if (!isLinux && process.platform !== "darwin") return unavailable("The sandbox needs Linux, WSL 2 or macOS.")
  const missing = [
    ...(isLinux && !findProgram("bwrap", process.env, root) ? ["bubblewrap"] : []),
    ...(existsSync("/bin/bash") || Bun.which("bash") ? [] : ["bash"]),
  ]
  if (missing.length > 0) return unavailable(`Install ${missing.join(" and ")} with your package manager.`, missing)
  const fault = await trial(root).catch(messageOf)
  if (fault === undefined) return { available: true, missing: [], remedy: null }
  const advice = isLinux ? NAMESPACES : "It cannot start inside another sandbox."
  return unavailable(`The sandbox does not start (${oneLine(fault).slice(0, MAX_QUOTED)}). ${advice}`)
}

const known = new Map<string, Promise<SandboxStatus>>()

/** Whether commands can be confined on this machine. It is tried once for each process. */
export function sandboxStatus(root: string): Promise<SandboxStatus> {
  const key = JSON.stringify([root, process.env.PATH])
  const status = known.get(key) ?? examine(root)
  known.set(key, status)
  return status
}
