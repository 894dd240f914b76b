import { join } from "node:path"
import type { BunPlugin } from "bun"

/** Replaces Ink's slowest parts. The source applies it as Ink loads, and the build applies it while bundling. */
export const LIGHT_INK: BunPlugin = {
  name: "lighten-ink",
  setup(build) {
    const replace = (filter: RegExp, contents: string): unknown =>
      build.onLoad({ filter }, () => ({ loader: "js", contents }))
    const canvas = JSON.stringify(join(import.meta.dir, "canvas.ts"))
    replace(/\/ink\/build\/output\.js$/, `export { Canvas as default } from ${canvas}`)
    // Bun measures widths natively, and Ink then agrees with our own layout, which uses the same function.
    replace(/\/string-width\/index\.js$/, "export default Bun.stringWidth")
    // Ink needs only `throttle`, and importing the whole package would load 400 modules.
    replace(/\/es-toolkit\/dist\/compat\/index\.mjs$/, 'export { throttle } from "./function/throttle.mjs"')
  },
}

let isLightened = Bun.isStandaloneExecutable

/** Loads a module that uses Ink, after replacing Ink's slowest parts. Without this, Ink still works but is slower. */
export function withLightInk<Module>(load: () => Promise<Module>): Promise<Module> {
  // The plugin is registered as late as possible, since it slows every import that follows.
  if (!isLightened) Bun.plugin(LIGHT_INK)
  isLightened = true
  return load()
}
