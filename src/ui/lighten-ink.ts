import { Canvas } from "./canvas.ts"

let isLightened = false

/** Loads a module that uses Ink, with Ink's slowest parts swapped. Loaded in any other way, Ink is only slower. */
export function withLightInk<Module>(load: () => Promise<Module>): Promise<Module> {
  // No earlier than this, since a plugin slows every import that follows it.
  if (!isLightened) lighten()
  isLightened = true
  return load()
}

function lighten(): void {
  Bun.plugin({
    name: "lighten-ink",
    setup(build) {
      build.onLoad({ filter: /\/ink\/build\/output\.js$/ }, () => ({ loader: "object", exports: { default: Canvas } }))
      // Bun's is native, and it is what our own layout measures with.
      build.module("string-width", () => ({ loader: "object", exports: { default: Bun.stringWidth } }))
      // Ink loads 400 modules for this one function.
      build.module("es-toolkit/compat", () => {
        const throttle = require(Bun.resolveSync("es-toolkit/compat/throttle", require.resolve("ink")))
        return { loader: "object", exports: { throttle: throttle.default } }
      })
    },
  })
}
