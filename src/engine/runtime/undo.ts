import { UserError } from "../base/errors.ts"
import { isSameContent, readContent } from "../repo/changes.ts"
import type { Run } from "../schema/state.ts"
import type { Target } from "../schema/target.ts"
import { Journal } from "../storage/journal.ts"
import { lockRun, lockTarget, withLocks } from "../storage/lock.ts"
import { continueLog } from "../storage/log.ts"
import { findRun, loadRun } from "../storage/runs.ts"
import type { Store } from "../storage/store.ts"
import { stageRevert, write } from "./effects/write.ts"
import { openWorkspace, storeForRun } from "./open-workspace.ts"

/** Reverts every edit of a run, in all of its files or in none. */
export async function undoRun(
  store: Store,
  id: string | undefined,
  { keepMyEdits }: { keepMyEdits: boolean },
): Promise<{ id: string; paths: string[] }> {
  const stored = findRun(store, id)
  const { journal, target } = await withLocks(async (locks) => {
    locks.push(lockRun(store, stored.id))
    const { run, wholeBytes } = loadRun(stored.file)
    lockTarget(store, run, locks)
    const { target, rejectionsFile } = await openWorkspace(storeForRun(store, run), run.target, undefined)
    return { journal: new Journal(run, continueLog(stored.file, wholeBytes), locks, rejectionsFile), target }
  })
  try {
    return { id: stored.id, paths: await revertAll(journal, target, keepMyEdits) }
  } finally {
    journal.close()
  }
}

async function revertAll(journal: Journal, target: Target, keepMyEdits: boolean): Promise<string[]> {
  if (journal.run.writing?.purpose === "undo") return finishWriting(journal, target)
  await finishWriting(journal, target)
  const { run } = journal
  if (run.writes.length === 0) throw new UserError(`Run ${run.id} has no edits to take back.`)
  const edited = keepMyEdits ? [] : editedSince(run)
  if (edited.length > 0) {
    throw new UserError(
      `${edited.join(", ")} changed after run ${run.id} edited it, so nothing was undone. Add --keep-my-edits to take back only the run's edits.`,
    )
  }
  const undo = stageRevert(run, 0, "undo")
  // An empty undo is not logged, since it would use up the run's undo, and the edits may only be stashed.
  if (undo.write.changes.length === 0) {
    throw new UserError(
      `The files hold none of run ${run.id}'s edits, so nothing was undone. If they come back, undo still works.`,
    )
  }
  journal.record({ type: "resumed", settings: run.settings })
  journal.record(undo)
  return finishWriting(journal, target)
}

function editedSince(run: Run): string[] {
  const last = new Map(run.writes.flatMap(({ changes }) => changes).map(({ path, after }) => [path, after]))
  return [...last].filter(([path, after]) => !isSameContent(readContent(run.root, path), after)).map(([path]) => path)
}

/** Completes the logged write, which a kill may have interrupted. Files that the user has changed since are skipped. */
async function finishWriting(journal: Journal, target: Target): Promise<string[]> {
  const { writing } = journal.run
  if (!writing) return []
  journal.record(await write(journal.run, { ...writing, overruled: true }, target))
  return writing.changes.map(({ path }) => path)
}
