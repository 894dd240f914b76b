import { basename, join } from "node:path"

/**
 * The path of a folder that ships with the program. In the built executable it is a virtual path, which only this
 * process can read, and only with plain reads. `scripts/build.ts` embeds each folder under its last name.
 */
export function assetFolder(path: "prompts" | "eval/cases"): string {
  return Bun.isStandaloneExecutable ? join(import.meta.dir, basename(path)) : join(import.meta.dir, "../../..", path)
}
