import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs"
import { dirname, join } from "node:path"
import { assetFolder } from "../engine/base/assets.ts"
import { scratchFolder } from "../engine/repo/scratch.ts"

/** The folder of the cases that ship with the program. The built executable unpacks them, so that they can be copied. */
export function bundledCases(): string {
  const source = assetFolder("eval/cases")
  if (!Bun.isStandaloneExecutable) return source
  const folder = scratchFolder().path
  for (const path of readdirSync(source, { recursive: true, encoding: "utf8" })) {
    if (statSync(join(source, path)).isDirectory()) continue
    mkdirSync(dirname(join(folder, path)), { recursive: true })
    writeFileSync(join(folder, path), readFileSync(join(source, path)))
  }
  return folder
}
