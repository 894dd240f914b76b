import { messageOf, UserError } from "../base/errors.ts"
import type { Run } from "../schema/state.ts"
import { initialRun, reduce } from "../state/reduce.ts"
import { readLog } from "./read-log.ts"
import type { Store } from "./store.ts"
import { type StoredRun, storedRuns } from "./stored-runs.ts"

export type ListedRun = { id: string; run: Run } | { id: string; damage: string }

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
