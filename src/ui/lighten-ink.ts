import { Canvas } from "./canvas.ts"

let isLightened = false

/** Loads a module that uses Ink, after replacing Ink's slowest parts. Without this, Ink still works but is slower. */
export function withLightInk<Module>(load: () => Promise<Module>): Promise<Module> {
  // The plugin is registered as late as possible, since it slows every import that follows.
  if (!isLightened) lighten()
  isLightened = true
  return load()
}

function lighten(): void {
  Bun.plugin({
    name: "lighten-ink",
    setup(build) {
      build.onLoad({ filter: /\/ink\/build\/output\.js$/ }, () => ({ loader: "object", exports: { default: Canvas } }))
      // Bun measures widths natively, and Ink then agrees with our own layout, which uses the same function.
      build.module("string-width", () => ({ loader: "object", exports: { default: Bun.stringWidth } }))
      // Ink needs only `throttle`, and importing the whole package would load 400 modules.
      build.module("es-toolkit/compat", () => {
        const throttle = require(Bun.resolveSync("es-toolkit/compat/throttle", require.resolve("ink")))
        return { loader: "object", exports: { throttle: throttle.default } }
      })
    },
  })
}
