import { join } from "node:path"
import type { BunPlugin } from "bun"

/** The source that stands in for each of these files in `node_modules`. */
export const REPLACEMENTS: Record<string, string> = {
  "ink/build/output.js": `export { Canvas as default } from ${JSON.stringify(join(import.meta.dir, "../ui/canvas.ts"))}`,
  // Bun measures and wraps natively, and Ink then agrees with our own layout, which uses the same functions.
  "string-width/index.js": "export default Bun.stringWidth",
  "wrap-ansi/index.js": "export default Bun.wrapAnsi",
  // Our lines are already cut to their boxes.
  "ink/build/wrap-text.js": "export default (text) => text",
  // A crash is printed once the terminal is restored, so Ink's own page for it is never read.
  "ink/build/components/ErrorOverview.js": "export default () => null",
  // Ink asks this only if the terminal gives no size. It then falls back on 80×24.
  "terminal-size/index.js": "export default () => ({ columns: +process.env.COLUMNS, rows: +process.env.LINES })",
  // Ink needs only `throttle`, and the whole package is 400 modules.
  "es-toolkit/dist/compat/index.mjs": 'export { throttle } from "./function/throttle.mjs"',
  // Our messages are in English, and each of the other languages is a module.
  "zod/v4/locales/index.js": 'export { default as en } from "./en.js"',
}

/**
 * Replaces the parts of libraries that are slow to run, or that take long to load and are never used. The source
 * applies it as they load, and the build while bundling. Without it the program works too, but is slower.
 */
export const LIGHT_LIBRARIES: BunPlugin = {
  name: "lighten-libraries",
  setup(build) {
    for (const [path, contents] of Object.entries(REPLACEMENTS)) {
      build.onLoad({ filter: new RegExp(`/${RegExp.escape(path)}$`) }, () => ({ loader: "js", contents }))
    }
  },
}
