/** Reads a process group's id, waits for the end of its input, which comes when we die, and then kills that group. */
const SCRIPT = 'read -r group || exit; read -r _; kill -s KILL -- "-$group"'

interface Watchdog {
  watch(group: number): void
  /** Ends the watchdog, once the program has ended. */
  end(): void
}

/**
 * Starts a process that kills a program's process group if we die first. After SIGKILL no code of ours runs, and the
 * program would go on spending money. It starts before the program, so that the program is watched at once.
 */
export function startWatchdog(): Watchdog {
  const watchdog = Bun.spawn(["/bin/sh", "-c", SCRIPT], {
    cwd: "/",
    env: {},
    stdio: ["pipe", "ignore", "ignore"],
    detached: true,
  })
  // The pipe is opened at once and held, since collecting it as garbage would close it.
  const { stdin } = watchdog
  return {
    watch(group) {
      stdin.write(`${group}\n`)
      void stdin.flush()
    },
    end() {
      watchdog.kill("SIGKILL")
      void watchdog.exited.then(() => stdin.end()).catch(() => {})
    },
  }
}
