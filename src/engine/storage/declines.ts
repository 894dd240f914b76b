import { existsSync } from "node:fs"
import { join } from "node:path"
import { z } from "zod"
import type { Document } from "../schema/target.ts"
import { makePrivateDir, type Store, writePrivateFile } from "./store.ts"
import { textHashes } from "./verdicts.ts"
import { readVersioned, type StoredFormat } from "./versioned.ts"

const FORMAT: StoredFormat = { name: "file of declined plans", version: 1, remedy: "Move it away to forget them." }
const FILE_NAME = "declined.json"

/** A version of a plan that the user declined in the inbox. */
const Decline = z.object({ texts: z.record(z.string(), z.string()), note: z.string(), at: z.number() })
export type Decline = z.infer<typeof Decline>
const DeclinesFile = z.object({ declines: z.array(Decline) })

export function readDeclines({ dir }: Store): Decline[] {
  const file = join(dir, FILE_NAME)
  return existsSync(file) ? readVersioned(FORMAT, file, DeclinesFile.parse).declines : []
}

/** Stores the user's no to this version of a plan. A yes takes an earlier no back. */
export function savePlanAnswer(
  store: Store,
  documents: readonly Document[],
  { accepted, note }: { accepted: boolean; note: string },
): void {
  const texts = textHashes(documents)
  const stored = readDeclines(store)
  const others = stored.filter((decline) => !Bun.deepEquals(decline.texts, texts))
  if (accepted && others.length === stored.length) return
  const declines = accepted ? others : [...others, { texts, note, at: Date.now() }]
  const content = JSON.stringify({ format: FORMAT.version, declines })
  writePrivateFile(join(makePrivateDir(store.dir), FILE_NAME), content)
}
