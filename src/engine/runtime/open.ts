import type { Workspace } from "../agents/workspace.ts"
import { UserError } from "../base/errors.ts"
import { textsOf } from "../repo/texts.ts"
import { continuation } from "../rules/interpret.ts"
import { promptOf } from "../rules/next-steps.ts"
import { outcomeOf } from "../rules/outcome.ts"
import type { Backend } from "../schema/backend.ts"
import type { Authoring, PauseReason, Stamped, Started } from "../schema/events.ts"
import type { Session } from "../schema/session.ts"
import { DEFAULT_SETTINGS, type Settings } from "../schema/settings.ts"
import type { Run } from "../schema/state.ts"
import { EMPTY_SNAPSHOT, type TargetRef } from "../schema/target.ts"
import { initialRun } from "../state/reduce.ts"
import { isReviewed, lastRound, mayEdit } from "../state/select.ts"
import { Journal } from "../storage/journal.ts"
import { lockRun, lockTarget, withLocks } from "../storage/lock.ts"
import { continueLog, createLog } from "../storage/log.ts"
import { findRun, loadRun, newStoredRun } from "../storage/runs.ts"
import type { Store } from "../storage/store.ts"
import { Driver } from "./driver.ts"
import type { EarlierReviews } from "./earlier-reviews.ts"
import { detectChange } from "./effects/recheck.ts"
import { openWorkspace, storeForRun } from "./open-workspace.ts"
import { preflight } from "./preflight.ts"

interface OpenOptions {
  store: Store
  settings: Partial<Settings>
  backend: Backend | undefined
  /** Absolute paths to hide from agents and their commands, besides the stored runs. */
  hidden?: readonly string[]
}

/** The pauses that a headless resume continues past. Other pauses need a higher limit. */
const ANSWERED_BY_RESUMING: readonly PauseReason[] = ["diverging", "growth", "stuck", "conflict"]

/** Starts a new run: reads the target, checks that the run can work, takes the locks and creates the log. */
export async function startRun({
  store,
  target,
  settings,
  backend,
  hidden,
  authoring,
  worktree,
  earlier,
}: OpenOptions & {
  target: TargetRef
  authoring?: Authoring
  worktree?: string
  earlier?: EarlierReviews
}): Promise<Session> {
  const root = worktree ?? store.root
  const workspace = await openWorkspace({ ...store, root }, target, backend, hidden)
  const snapshot = authoring?.role === "author" ? EMPTY_SNAPSHOT : await workspace.target.read()
  const at = Date.now()
  const { id, file } = newStoredRun(store, at)
  const started: Stamped<Started> = {
    type: "started",
    at,
    id,
    root,
    origin: worktree && store.root,
    target,
    snapshot,
    making: authoring,
    settings: await settingsFrom(DEFAULT_SETTINGS, settings, workspace),
  }
  if (earlier && target.kind === "diff") {
    const { keptFindings } = await import("./earlier-reviews.ts")
    started.kept = keptFindings(earlier, target, snapshot, textsOf(root, workspace.hidden, workspace.target, snapshot))
  }
  const run = initialRun(started)
  await preflight(run, workspace)
  return withLocks(async (locks) => {
    locks.push(lockRun(store, id))
    if (mayEdit(run) || authoring) lockTarget(store, run, locks)
    return new Driver(new Journal(run, createLog(file, started), locks, workspace.rejectionsFile), workspace)
  })
}

/** Reopens a stored run with new settings, and records what has changed on disk since it stopped. */
export async function resumeRun({
  store,
  id,
  settings,
  backend,
  hidden,
}: OpenOptions & { id: string | undefined }): Promise<Session> {
  const stored = findRun(store, id)
  return withLocks(async (locks) => {
    locks.push(lockRun(store, stored.id))
    const { run, wholeBytes } = loadRun(stored.file)
    if (run.authoredBy && !run.authoring && !run.writing && run.writes.length === 0) {
      throw new UserError(
        `Run ${run.id} was undone, and with it all that its ${run.authoredBy} wrote. Start a new run.`,
      )
    }
    const workspace = await openWorkspace(storeForRun(store, run), run.target, backend, hidden)
    const resumed = { ...run, settings: await settingsFrom(run.settings, settings, workspace) }
    await preflight(resumed, workspace)
    if (mayEdit(resumed) || run.writing || run.authoring) lockTarget(store, run, locks)
    const change = run.writing ? undefined : await detectChange(run, workspace)

    const journal = new Journal(run, continueLog(stored.file, wholeBytes), locks, workspace.rejectionsFile)
    journal.record({ type: "resumed", settings: resumed.settings })
    const round = lastRound(run)
    if (change) journal.record({ ...change, abandons: round !== undefined && !isReviewed(run, round) })
    else if (opensOnResult(run, resumed.settings)) journal.record({ type: "triage", open: false })
    if (run.shownPause && !resumed.settings.interactive) answerPause(journal, run.shownPause)
    return new Driver(journal, workspace)
  })
}

/**
 * Whether to close the triage that a headless pass left open. The TUI would wait there, and quitting would turn the
 * pass into a pause. The inbox does wait, since a review is handed to it to be triaged.
 */
function opensOnResult(run: Run, { interactive, readOnly }: Settings): boolean {
  const isPass = ["passed", "conditional"].includes(outcomeOf(run).status)
  return isPass && interactive && readOnly?.kind !== "author-fixes" && lastRound(run)?.triage === "open"
}

/** Continues past a pause, but only past one that the user was shown when the run stopped. */
function answerPause(journal: Journal, shown: PauseReason): void {
  const prompt = promptOf(journal.run)
  if (prompt?.kind !== "pause" || !ANSWERED_BY_RESUMING.includes(prompt.reason)) return
  // The pause at the round limit also shows the trend, so the user has already seen that it diverges.
  const wasShown = prompt.reason === shown || (prompt.reason === "diverging" && shown === "round-limit")
  if (wasShown) journal.record(continuation(journal.run, prompt.reason))
}

async function settingsFrom(
  base: Settings,
  given: Partial<Settings>,
  { target, backend }: Workspace,
): Promise<Settings> {
  const defined = Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined))
  const message = given.readOnly ? undefined : await target.whyUnfixable?.()
  const readOnly: Settings["readOnly"] = message ? { kind: "unfixable", message } : (given.readOnly ?? null)
  return { ...base, ...defined, readOnly, hasModel: backend !== undefined }
}
