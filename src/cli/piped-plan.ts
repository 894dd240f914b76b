import { join } from "node:path"
import { UserError } from "../engine/base/errors.ts"
import { decodeText } from "../engine/base/text/decode.ts"
import { MEGABYTE, MOST_MEGABYTES } from "../engine/base/text/file.ts"
import { makePrivateDir, openStore, writePrivateFile } from "../engine/storage/store.ts"
import { note } from "../report/output.ts"
import type { Invocation } from "./commands.ts"

/** Saves standard input as a working file that fixes can edit, and returns its path. */
export async function savePipedPlan(root: string, env: Invocation["env"]): Promise<string> {
  if (process.stdin.isTTY) note("Reading the plan from the keyboard. End it with Ctrl-D.")
  const bytes = await readInput()
  if (!decodeText(bytes, "Standard input").trim()) {
    throw new UserError("Standard input is empty. Pipe a plan into it: cat plan.md | review-tui -")
  }
  const folder = join(openStore(root, env).dir, "piped")
  makePrivateDir(folder)
  const path = join(folder, `plan-${crypto.randomUUID().slice(0, 8)}.md`)
  writePrivateFile(path, bytes)
  note(`The plan is saved as ${path}`)
  return path
}

async function readInput(): Promise<Buffer> {
  const chunks: Uint8Array[] = []
  let size = 0
  for await (const chunk of Bun.stdin.stream()) {
    size += chunk.length
    if (size > MOST_MEGABYTES * MEGABYTE) {
      throw new UserError(`Standard input is over the limit of ${MOST_MEGABYTES} MB for a plan. Split it.`)
    }
    chunks.push(chunk)
  }
  return Buffer.concat(chunks)
}
