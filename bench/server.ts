import { startModel } from "../test/support/model-server.ts"

export interface Stats {
  /** The billed tokens of each request so far. */
  usage: Record<string, number>[]
  refused: string[]
}

/** The scripted server in a process of its own, so that its work is not counted as the product's. */
export async function serve(scenarioModulePath: string) {
  let waiting = Promise.withResolvers<unknown>()
  const child = Bun.spawn([process.execPath, import.meta.path, scenarioModulePath], {
    stdio: ["ignore", "inherit", "inherit"],
    ipc: (message) => waiting.resolve(message),
    onExit: () => waiting.resolve(undefined),
  })
  const env = (await waiting.promise) as Record<string, string> | undefined
  if (!env) throw new Error(`The server for ${scenarioModulePath} did not start`)
  return {
    env,
    stats(): Promise<Stats> {
      waiting = Promise.withResolvers()
      child.send("stats")
      return waiting.promise as Promise<Stats>
    },
    async [Symbol.asyncDispose]() {
      child.kill()
      await child.exited
    },
  }
}

if (import.meta.main) {
  const model = startModel((await import(Bun.argv[2] ?? "")).default)
  process.on("message", () => process.send?.({ usage: model.calls.map(({ usage }) => usage), refused: model.refused }))
  process.on("disconnect", () => process.exit())
  process.send?.(model.env)
}
