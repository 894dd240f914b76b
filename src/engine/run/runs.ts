import { existsSync, readdirSync } from "node:fs"
import { join } from "node:path"
import { messageOf, UserError } from "../errors.ts"
import { readLog } from "./log.ts"
import { initialRun, reduce } from "./reduce.ts"
import type { Run } from "./state.ts"
import { makePrivateDir, type Store } from "./store.ts"

export interface StoredRun {
  id: string
  file: string
}

export type ListedRun = { id: string; run: Run } | { id: string; damage: string }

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

/** By id or the start of one; without one, the newest. */
export function findRun(store: Store, id: string | undefined): StoredRun {
  const runs = storedRuns(store)
  const [found, other] = runs.filter((stored) => id === undefined || stored.id.startsWith(id))
  if (found && (id === undefined || !other)) return found
  if (found) throw new UserError(`Several runs begin with "${id}". \`review-tui runs\` lists them.`)
  if (id === undefined)
    throw new UserError(`There is no run for ${store.root} yet. Start one with \`review-tui PLAN\`.`)
  throw new UserError(`There is no run "${id}" for ${store.root}. \`review-tui runs\` lists them.`)
}

export function loadRun(file: string): { run: Run; wholeBytes: number } {
  const { started, events, wholeBytes } = readLog(file)
  try {
    return { run: events.reduce(reduce, initialRun(started)), wholeBytes }
  } catch (error) {
    throw new UserError(`The run log ${file} is damaged (${messageOf(error)}). It was left as it is; start a new run.`)
  }
}

export function readRun(store: Store, id: string | undefined): Run {
  return loadRun(findRun(store, id).file).run
}

export function* eachRun(store: Store): Generator<ListedRun> {
  for (const { id, file } of storedRuns(store)) {
    try {
      yield { id, run: loadRun(file).run }
    } catch (error) {
      yield { id, damage: messageOf(error) }
    }
  }
}

export function listRuns(store: Store): ListedRun[] {
  return [...eachRun(store)]
}
