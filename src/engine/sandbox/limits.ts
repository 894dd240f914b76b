import { readdirSync, readFileSync } from "node:fs"

/** What one command may use before it is stopped. */
export interface Limits {
  timeMs: number
  outputBytes: number
  /** The memory of all of its processes together. */
  memoryBytes: number
  /** What may be written to a workbench, over all of its commands. */
  diskBytes: number
  processes: number
}

export const DEFAULT_LIMITS: Limits = {
  timeMs: 120_000,
  outputBytes: 10e6,
  memoryBytes: 4e9,
  diskBytes: 4e9,
  processes: 512,
}

export type LimitName = "time" | "output" | "memory" | "disk" | "processes"

/** Says which limit stopped a command, in the words that its agent is shown. */
export function describeLimit(name: LimitName, limits: Limits): string {
  const megabytes = (bytes: number): string => `${Math.round(bytes / 1e6)} MB`
  return {
    time: `Stopped after ${limits.timeMs / 1000} s`,
    output: `Stopped after ${megabytes(limits.outputBytes)} of output`,
    memory: `Stopped for using over ${megabytes(limits.memoryBytes)} of memory`,
    disk: `Stopped for writing over ${megabytes(limits.diskBytes)} to the scratch copy`,
    processes: `Stopped for starting over ${limits.processes} processes`,
  }[name]
}

interface ProcessUse {
  pid: number
  parent: number
  bytes: number
}

function linuxProcesses(): ProcessUse[] {
  return readdirSync("/proc")
    .filter((name) => /^\d+$/.test(name))
    .flatMap((pid) => {
      try {
        const status = readFileSync(`/proc/${pid}/status`, "latin1")
        const field = (name: string): number => Number(status.match(new RegExp(`^${name}:\\s*(\\d+)`, "m"))?.[1] ?? 0)
        // Pages of mapped files are left out: the processes of one program share them.
        return { pid: Number(pid), parent: field("PPid"), bytes: (field("RssAnon") + field("RssShmem")) * 1024 }
      } catch {
        // The process ended while the list was being read.
        return []
      }
    })
}

function macProcesses(): ProcessUse[] {
  const lines = Bun.spawnSync(["/bin/ps", "-axo", "pid=,ppid=,rss="]).stdout.toString().trim().split("\n")
  return lines.map((line) => {
    const [pid = 0, parent = 0, kilobytes = 0] = line.trim().split(/\s+/).map(Number)
    return { pid, parent, bytes: kilobytes * 1024 }
  })
}

/**
 * Names the limit that a process and its descendants exceed now, if any. They are measured from outside, because
 * `ulimit` counts reserved address space, and Node, Bun, Go and Java reserve far more than they use.
 */
export function exceededLimit(pid: number, limits: Limits): LimitName | undefined {
  const all = process.platform === "linux" ? linuxProcesses() : macProcesses()
  const children = Map.groupBy(all, ({ parent }) => parent)
  const family = all.filter((one) => one.pid === pid)
  for (const member of family) family.push(...(children.get(member.pid) ?? []))
  if (family.length > limits.processes) return "processes"
  return family.reduce((sum, { bytes }) => sum + bytes, 0) > limits.memoryBytes ? "memory" : undefined
}
