import { existsSync, readdirSync, readFileSync } from "node:fs"

type ProcessLink = [pid: number, parent: number]

function linkFromProc(pid: string): ProcessLink[] {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, "utf8")
    // The name, in brackets, may hold spaces. The state and the parent follow it.
    return [[Number(pid), Number(stat.slice(stat.lastIndexOf(")") + 2).split(" ")[1])]]
  } catch {
    return []
  }
}

function allProcesses(): ProcessLink[] {
  if (existsSync("/proc/self/stat")) {
    return readdirSync("/proc")
      .filter((name) => /^\d+$/.test(name))
      .flatMap(linkFromProc)
  }
  if (!existsSync("/bin/ps")) return []
  const table = Bun.spawnSync(["/bin/ps", "-A", "-o", "pid=,ppid="]).stdout.toString()
  return [...table.matchAll(/(\d+) +(\d+)/g)].map(([, pid, parent]) => [Number(pid), Number(parent)])
}

/**
 * Lists all processes below one. An agent's command may have its own session, which a signal to the group would miss.
 */
export function descendantsOf(ancestor: number): number[] {
  const children = Map.groupBy(allProcesses(), ([, parent]) => parent)
  const below = (pid: number): number[] => (children.get(pid) ?? []).flatMap(([child]) => [child, ...below(child)])
  return below(ancestor)
}

/** Sends a signal to each process. A negative id names a process group. */
export function signalAll(pids: readonly number[], signal: NodeJS.Signals): void {
  for (const pid of pids) {
    try {
      process.kill(pid, signal)
    } catch {
      // It has ended already.
    }
  }
}
