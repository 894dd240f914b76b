import { expect, test } from "bun:test"
import { readFileSync } from "node:fs"
import { dirname, join } from "node:path"

const SOURCE = join(import.meta.dir, "../src")

/** A folder may import only from the folders before it. */
const LAYERS = [
  "engine/base",
  "engine/schema",
  "engine/repo",
  "engine/sandbox",
  "engine/tools",
  "engine/plan",
  "engine/diff",
  "engine/workflows",
  "engine/state",
  "engine/findings",
  "engine/rules",
  "engine/storage",
  "engine/agents",
  "engine/runtime",
  "backends",
  "config",
  "report",
  "integrations",
  "eval",
  "ui",
  "cli",
  "main.ts",
]

const layerOf = (path) => LAYERS.findIndex((layer) => path === layer || path.startsWith(`${layer}/`))
const files = [...new Bun.Glob("**/*.{ts,tsx}").scanSync(SOURCE)].sort()

// Bun's own import scanner drops type imports, and those count too.
const imports = files.flatMap((file) =>
  [...readFileSync(join(SOURCE, file), "utf8").matchAll(/(?:\bfrom |\bimport[ (])"([^"]+)"/g)].map(([, name]) => ({
    file,
    name,
    target: name.startsWith(".") ? join(dirname(file), name) : undefined,
  })),
)

test("every source file belongs to a layer", () => {
  expect(files.filter((file) => layerOf(file) < 0)).toEqual([])
})

test("a folder imports only from the layers below it, types included", () => {
  expect(imports.length).toBeGreaterThan(files.length)
  const upward = imports.filter(({ file, target }) => target && layerOf(target) > layerOf(file))
  expect(upward.map(({ file, target }) => `${file} imports ${target}`)).toEqual([])
})

test("only the TUI imports React, Ink and zustand", () => {
  const outside = imports.filter(({ file, name }) => /^(react|ink|zustand)\b/.test(name) && !file.startsWith("ui/"))
  expect(outside.map(({ file, name }) => `${file} imports ${name}`)).toEqual([])
})

test("only the back ends import a model vendor's SDK", () => {
  const isVendor = (name) => /^(@anthropic-ai\/[\w-]*sdk|openai|@google\/genai)\b/.test(name)
  const outside = imports.filter(({ file, name }) => isVendor(name) && !file.startsWith("backends/"))
  expect(outside.map(({ file, name }) => `${file} imports ${name}`)).toEqual([])
})
