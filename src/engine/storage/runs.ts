import { existsSync, readdirSync } from "node:fs"
import { join } from "node:path"
import { messageOf, UserError } from "../base/errors.ts"
import type { Run } from "../schema/state.ts"
import { initialRun, reduce } from "../state/reduce.ts"
import { LOG_FORMAT, readLog } from "./log.ts"
import { makePrivateDir, type Store } from "./store.ts"
import { refusingDamage } from "./versioned.ts"

export interface StoredRun {
  id: string
  file: string
}

/** Lists the repository's run logs, newest first. A log's name begins with its start time, so none has to be read. */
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

export type ListedRun = { id: string; run: Run } | { id: string; damage: string }

/** Finds a run by its id or the start of its id. Without an id, it finds the newest. */
export function findRun(store: Store, id: string | undefined): StoredRun {
  const runs = storedRuns(store)
  const [found, other] = runs.filter((stored) => id === undefined || stored.id.startsWith(id))
  if (found && (id === undefined || !other)) return found
  if (found) throw new UserError(`Several runs begin with "${id}". \`review-tui runs\` lists them.`)
  if (id === undefined)
    throw new UserError(`There is no run for ${store.root} yet. Start one with \`review-tui PLAN\`.`)
  throw new UserError(`There is no run "${id}" for ${store.root}. \`review-tui runs\` lists them.`)
}

/** Rebuilds the state of a run from its log. */
export function loadRun(file: string): { run: Run; wholeBytes: number } {
  const { started, events, wholeBytes } = readLog(file)
  return { run: refusingDamage(LOG_FORMAT, file, () => events.reduce(reduce, initialRun(started))), wholeBytes }
}

export function readRun(store: Store, id: string | undefined): Run {
  return loadRun(findRun(store, id).file).run
}

/** Loads the runs one at a time, newest first. A damaged log is listed with its error. */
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
