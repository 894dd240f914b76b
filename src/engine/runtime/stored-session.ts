import { textsIn } from "../agents/workspace.ts"
import type { Session } from "../schema/session.ts"
import type { Run } from "../schema/state.ts"
import type { Store } from "../storage/store.ts"
import { openWorkspace, storeForRun } from "./open-workspace.ts"

/** Opens a stored run for looking only. It takes no lock, calls no agent and writes nothing. */
export async function viewRun(store: Store, stored: Run): Promise<Session> {
  const run = { ...stored, permits: [] }
  // The run's own documents are in its log, so it can be shown even if its worktree or its commits are gone.
  const workspace = await Promise.try(() => openWorkspace(storeForRun(store, run), run.target, undefined)).catch(
    () => undefined,
  )
  const whyReadOnly = `This run is read-only here. To go on with it: review-tui resume ${run.id}`
  return {
    run,
    backend: undefined,
    whyReadOnly,
    subscribe: () => () => {},
    start: () => {},
    send: () => whyReadOnly,
    refresh: () => {},
    textOf: (path) =>
      run.current.documents.find((document) => document.path === path)?.text ??
      (workspace && textsIn(workspace, run).read(path)),
    settled: async () => run,
    close: async () => {},
  }
}
