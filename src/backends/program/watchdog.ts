/** Waits for the end of its input, which comes when we die, and then kills the process group that `$0` names. */
const SCRIPT = 'read -r _; kill -s KILL -- "-$0"'

/**
 * Starts a process that kills a program's process group if we die first. After SIGKILL no code of ours runs, and the
 * program would go on spending money. Returns the function that ends the watchdog once the program has ended.
 */
export function startWatchdog(group: number): () => void {
  const watchdog = Bun.spawn(["/bin/sh", "-c", SCRIPT, String(group)], {
    cwd: "/",
    env: {},
    stdio: ["pipe", "ignore", "ignore"],
    detached: true,
  })
  // The pipe is opened at once and held, since collecting it as garbage would close it.
  const { stdin } = watchdog
  return () => {
    watchdog.kill("SIGKILL")
    void watchdog.exited.then(() => stdin.end()).catch(() => {})
  }
}
