import { existsSync } from "node:fs"
import { join } from "node:path"
import { z } from "zod"
import type { Document } from "../schema/target.ts"
import { declinesInConversations } from "./earlier-declines.ts"
import { makePrivateDir, type Store, writePrivateFile } from "./store.ts"
import { textHashes } from "./verdicts.ts"
import { readVersioned, type StoredFormat } from "./versioned.ts"

const FORMAT: StoredFormat = { name: "file of declined plans", version: 1, remedy: "Move it away to forget them." }
const FILE_NAME = "declined.json"

/** A version of a plan that the user declined in the inbox. */
const Decline = z.object({ texts: z.record(z.string(), z.string()), note: z.string(), at: z.number() })
export type Decline = z.infer<typeof Decline>
const DeclinesFile = z.object({ declines: z.array(Decline) })

/** Reads the declined plans. Until the file is first written, they are those that the conversations show. */
export function readDeclines(store: Store): Decline[] {
  const file = join(store.dir, FILE_NAME)
  return existsSync(file) ? readVersioned(FORMAT, file, DeclinesFile.parse).declines : declinesInConversations(store)
}

/** Copies the declines that only the conversations hold into the file, before a new request replaces one of them. */
export function keepEarlierDeclines(store: Store): void {
  if (!existsSync(join(store.dir, FILE_NAME))) writeDeclines(store, declinesInConversations(store))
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
  writeDeclines(store, accepted ? others : [...others, { texts, note, at: Date.now() }])
}

function writeDeclines(store: Store, declines: Decline[]): void {
  const content = JSON.stringify({ format: FORMAT.version, declines })
  writePrivateFile(join(makePrivateDir(store.dir), FILE_NAME), content)
}
