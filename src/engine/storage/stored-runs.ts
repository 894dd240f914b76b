import { existsSync, readdirSync } from "node:fs"
import { join } from "node:path"
import { makePrivateDir, type Store } from "./store.ts"

export interface StoredRun {
  id: string
  file: string
}

/** Newest first. A log's name begins with its start time, so nothing has to be read to sort them. */
export function storedRuns(store: Store): StoredRun[] {
  const folder = join(store.dir, "runs")
  return (existsSync(folder) ? readdirSync(folder) : [])
    .sort()
    .reverse()
    .flatMap((name) => {
      const id = name.match(/^\d+-(\w+)\.jsonl$/)?.[1]
      return id ? [{ id, file: join(folder, name) }] : []
    })
}

export function newStoredRun(store: Store, at: number): StoredRun {
  const id = crypto.randomUUID().slice(0, 6)
  if (storedRuns(store).some((stored) => stored.id === id)) return newStoredRun(store, at)
  return { id, file: join(makePrivateDir(join(store.dir, "runs")), `${at}-${id}.jsonl`) }
}
