/** What a running process uses, threads included. */
import { readFileSync } from "node:fs"

const TICKS_A_SECOND = 100

function ps(field: string, pid: number): string {
  return Bun.spawnSync(["ps", "-o", `${field}=`, "-p", String(pid)]).stdout.toString()
}

export function processorSeconds(pid: number): number {
  if (process.platform !== "linux")
    return ps("time", pid)
      .split(":")
      .reduce((sum, part) => sum * 60 + Number(part), 0)
  // Linux's ps counts whole seconds only.
  const [user, system] = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1]?.split(" ").slice(11) ?? []
  return (Number(user) + Number(system)) / TICKS_A_SECOND
}

export function residentMegabytes(pid: number): number {
  const kibibytes =
    process.platform === "linux"
      ? readFileSync(`/proc/${pid}/status`, "utf8").match(/VmRSS:\s*(\d+)/)?.[1]
      : ps("rss", pid)
  return (Number(kibibytes) * 1024) / 1e6
}
