import { mkdir, writeFile } from "node:fs/promises"
import { dirname } from "node:path"
import { readTextFile } from "../engine/base/text/file.ts"
import type { UserFile } from "./files.ts"

/** Adds a setting to the user's file. It goes first, since a line below a table would belong to that table. */
export async function remember({ name, exists }: UserFile, setting: string): Promise<void> {
  const rest = exists ? (await readTextFile(name, name)).text.replace(/^\uFEFF/, "") : ""
  await mkdir(dirname(name), { recursive: true })
  await writeFile(name, `${setting}${rest.includes("\r\n") ? "\r\n" : "\n"}${rest}`, { mode: 0o600 })
}
