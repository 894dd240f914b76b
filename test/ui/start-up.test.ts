import { expect, test } from "bun:test"
import { PROJECT } from "../support/cli.ts"

test("the first frame waits for no library that it does not need", async () => {
  const script = `
    await import("./src/cli/commands/review.ts")
    await import("./src/engine/plan/target.ts")
    const { withLightInk } = await import("./src/ui/lighten-ink.ts")
    await withLightInk(() => import("./src/ui/review.tsx"))
    const { default: Output } = await import("./node_modules/ink/build/output.js")
    const { default: width } = await import("string-width")
    const isNativeWidth = width === Bun.stringWidth
    console.log(JSON.stringify({ output: Output.name, isNativeWidth, loaded: Object.keys(require.cache) }))`
  const { output, isNativeWidth, loaded } = await Bun.spawn([process.execPath, "-e", script], {
    cwd: PROJECT,
    env: process.env,
  }).stdout.json()
  const from = (name: string) => loaded.filter((path: string) => path.includes(`/node_modules/${name}/`))
  expect(output).toBe("Canvas")
  expect(isNativeWidth).toBe(true)
  expect(from("ink")).not.toBeEmpty()
  expect(from("es-toolkit").length).toBeLessThan(10)
  expect(["markdown-it", "highlight.js", "@anthropic-ai"].flatMap(from)).toEqual([])
})
