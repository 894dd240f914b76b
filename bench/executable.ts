import { open } from "node:fs/promises"
import { join } from "node:path"
import { scratchFolder } from "../src/engine/repo/scratch.ts"
import { PROJECT } from "../test/support/cli.ts"

let built: Promise<string> | undefined

/** Builds the present source once, in a temporary folder, and gives the executable's path. */
export function builtExecutable(): Promise<string> {
  built ??= (async () => {
    const path = join(scratchFolder().path, "review-tui")
    // The bundler runs in a process of its own, since on Linux a child's peak memory starts from its parent's.
    const script = `await (await import("./scripts/build.ts")).build(${JSON.stringify(path)})`
    const code = await Bun.spawn([process.execPath, "-e", script], { cwd: PROJECT }).exited
    if (code !== 0) throw new Error("The build failed.")
    // Otherwise the first run, when it flushes its log, would wait for these 200 MB to reach the disk too.
    await using file = await open(path)
    await file.sync()
    return path
  })()
  return built
}
