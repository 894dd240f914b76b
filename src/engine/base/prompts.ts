import { readFileSync } from "node:fs"
import { join } from "node:path"
import { assetFolder } from "./assets.ts"

const FOLDER = assetFolder("prompts")
const loaded = new Map<string, string>()

/** Reads the prompt `prompts/NAME.md`, and caches it. */
export function prompt(name: string): string {
  const text = loaded.get(name) ?? readFileSync(join(FOLDER, `${name}.md`), "utf8").trim()
  loaded.set(name, text)
  return text
}
