import { expect, test } from "bun:test"
import { PROJECT } from "../support/cli.ts"

test("the first frame waits for no library that it does not need", async () => {
  const script = `
    const { lightenInk } = await import("./src/ui/lighten-ink.ts")
    lightenInk()
    for (const path of ["cli/commands/review.ts", "engine/plan/target.ts", "ui/review.tsx"]) await import("./src/" + path)
    const { default: Output } = await import("./node_modules/ink/build/output.js")
    console.log(JSON.stringify({ output: Output.name, loaded: Object.keys(require.cache) }))`
  const { output, loaded } = await Bun.spawn([process.execPath, "-e", script], { cwd: PROJECT }).stdout.json()
  const from = (name: string) => loaded.filter((path: string) => path.includes(`/node_modules/${name}/`))
  expect(output).toBe("Canvas")
  expect(from("ink")).not.toBeEmpty()
  expect(from("es-toolkit").length).toBeLessThan(10)
  expect(["zod", "markdown-it", "highlight.js", "string-width", "@anthropic-ai"].flatMap(from)).toEqual([])
})
