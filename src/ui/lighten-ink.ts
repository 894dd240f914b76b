/** Swaps two of Ink's slowest imports. It must be called before Ink is loaded; without it Ink is only slower. */
export function lightenInk(): void {
  Bun.plugin({
    name: "lighten-ink",
    setup(build) {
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
