import type { Environment } from "../../engine/base/environment.ts"

export interface ProcessSpec {
  command: string[]
  cwd: string
  env: Environment
  stdin: string | ReadableStream<Uint8Array>
}

/** Waits for the end of its input, which comes when we die, and then kills the process group that `$0` names. */
const WATCHDOG = 'read -r _; kill -s KILL -- "-$0"'

/** Becomes the program once it has read one line. If we die before its watchdog runs, that line never comes. */
const GATE = 'read -r _ && exec "$@"'

/**
 * Starts a program in a process group of its own, with a watchdog process that kills the group if we die first. After
 * SIGKILL no code of ours runs, and the program would go on spending money. Call `endWatchdog` once it has ended.
 */
export function spawnWatched({ command, cwd, env, stdin }: ProcessSpec): {
  child: Bun.Subprocess<ReadableStream, "pipe", "pipe">
  endWatchdog(): void
} {
  const [program = ""] = command
  if (!Bun.which(program, { cwd, PATH: env.PATH ?? "" })) throw new Error(`${program} is missing or not executable`)
  const watched = Promise.withResolvers<void>()
  const opening = new TransformStream<Uint8Array, Uint8Array>({
    start: (controller) => watched.promise.then(() => controller.enqueue(Buffer.from("\n"))),
  })
  const child = Bun.spawn(["/bin/sh", "-c", GATE, "sh", ...command], {
    cwd,
    env: { ...env, PWD: cwd },
    stdin: (typeof stdin === "string" ? new Blob([stdin]).stream() : stdin).pipeThrough(opening),
    stdout: "pipe",
    stderr: "pipe",
    detached: true,
  })
  const watchdog = Bun.spawn(["/bin/sh", "-c", WATCHDOG, String(child.pid)], {
    cwd: "/",
    env: {},
    stdio: ["pipe", "ignore", "ignore"],
    detached: true,
  })
  // The pipe is opened at once and held, since collecting it as garbage would close it.
  const { stdin: pipe } = watchdog
  watched.resolve()
  return {
    child,
    endWatchdog() {
      watchdog.kill("SIGKILL")
      void watchdog.exited.then(() => pipe.end()).catch(() => {})
    },
  }
}
