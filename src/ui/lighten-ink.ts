import { Canvas } from "./canvas.ts"

/** Swaps the slowest parts of Ink. It must be called before Ink is loaded; without it Ink is only slower. */
export function lightenInk(): void {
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
