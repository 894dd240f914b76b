import { existsSync, readdirSync } from "node:fs"
import { join } from "node:path"
import { UserError } from "../base/errors.ts"
import type { RunEvent, Stamped } from "../schema/events.ts"
import type { Run } from "../schema/state.ts"
import { initialRun, reduce } from "../state/reduce.ts"
import { LOG_FORMAT, readLog, readStart } from "./log.ts"
import { makePrivateDir, type Store } from "./store.ts"
import { refusingDamage } from "./versioned.ts"

export interface StoredRun {
  id: string
  file: string
  startedAt: number
}

/** Lists the repository's run logs, newest first. A log's name begins with its start time, so none has to be read. */
export function storedRuns(store: Store): StoredRun[] {
  const folder = join(store.dir, "runs")
  return (existsSync(folder) ? readdirSync(folder) : [])
    .sort()
    .reverse()
    .flatMap((name) => {
      const [, at, id] = name.match(/^(\d+)-(\w+)\.jsonl$/) ?? []
      return id ? [{ id, file: `${folder}/${name}`, startedAt: Number(at) }] : []
    })
}

export function newStoredRun(store: Store, at: number): StoredRun {
  const id = crypto.randomUUID().slice(0, 6)
  if (storedRuns(store).some((stored) => stored.id === id)) return newStoredRun(store, at)
  return { id, file: join(makePrivateDir(join(store.dir, "runs")), `${at}-${id}.jsonl`), startedAt: at }
}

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

/** Rebuilds the state of a run from its log. `onEvent` is given each event, with the state that it led to. */
export function loadRun(
  file: string,
  onEvent?: (event: Stamped<RunEvent>, run: Run) => void,
): { run: Run; wholeBytes: number; isTorn: boolean } {
  const { started, events, ...extent } = readLog(file)
  const step = (before: Run, event: Stamped<RunEvent>): Run => {
    const run = reduce(before, event)
    onEvent?.(event, run)
    return run
  }
  return { run: refusingDamage(LOG_FORMAT, file, () => events.reduce(step, initialRun(started))), ...extent }
}

export function readRun(store: Store, id: string | undefined): Run {
  return loadRun(findRun(store, id).file).run
}

/** Lists the stores of all repositories. A store's root is read from its logs; failing that, its folder's name stands in. */
export function allStores(home: string): Store[] {
  const folder = join(home, "repos")
  return (existsSync(folder) ? readdirSync(folder).sort() : []).map((name) => {
    const store = { root: name, home, dir: join(folder, name) }
    for (const { file } of storedRuns(store)) {
      try {
        const { root, origin } = readStart(file)
        return { ...store, root: origin ?? root }
      } catch {
        // The next log may be readable.
      }
    }
    return store
  })
}
