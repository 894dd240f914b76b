import { lstatSync, readFileSync } from "node:fs"
import { join } from "node:path"
import type { Routes } from "../../config/routes.ts"
import { sha256 } from "../../engine/base/text/hash.ts"
import { readSpec } from "../../engine/plan/read.ts"
import { listFiles } from "../../engine/repo/files.ts"
import { openTarget } from "../../engine/runtime/open-target.ts"
import type { Settings } from "../../engine/schema/settings.ts"
import { createLog, readLog } from "../../engine/storage/log.ts"
import { newStoredRun, storedRuns } from "../../engine/storage/runs.ts"
import type { Store } from "../../engine/storage/store.ts"
import { currentTurns, isPass, lastMessageId } from "./rules.ts"
import type { Conversation, ReviewInputs } from "./schema.ts"
import type { Conversations } from "./store.ts"

/**
 * Beyond this many files, or this size of one file, a file's size and time are used in place of a hash of its content.
 */
const HASH_LIMITS = { files: 5000, bytes: 256 * 1024 }

/** Fingerprints everything that the review of the current request depends on. */
export async function reviewInputsOf(
  store: Store,
  conversation: Conversation,
  settings: Partial<Settings>,
  routes: Routes | undefined,
): Promise<ReviewInputs> {
  const { target } = conversation.request
  const [snapshot, spec, files] = await Promise.all([
    openTarget(store.root, target).then((opened) => opened.read()),
    target.kind === "plan" ? readSpec(store.root, target) : [],
    listFiles(store.root),
  ])
  const own = new Set(snapshot.documents.map(({ path }) => path))
  const paths = files
    .filter((path) => !own.has(path))
    .map((path) => join(store.root, path))
    .filter((path) => !path.startsWith(`${store.home}/`))
  const repository = paths.map((path) => [path, fingerprintOf(path, paths.length <= HASH_LIMITS.files)])
  const answers = currentTurns(conversation).flatMap(({ kind, text }) => (kind === "answer" ? [text] : []))
  const { workflow, depth, reviewers } = settings
  const models = routes && [routes.usual, ...routes.byRole]
  return {
    text: snapshot.sha256,
    message: lastMessageId(conversation),
    world: sha256(JSON.stringify([repository, spec, answers, workflow, depth, reviewers, models])),
  }
}

function fingerprintOf(path: string, mayRead: boolean): string {
  try {
    const stat = lstatSync(path)
    const reads = mayRead && stat.isFile() && stat.size <= HASH_LIMITS.bytes
    return reads ? String(Bun.hash(readFileSync(path))) : `${stat.size}:${stat.mtimeMs}`
  } catch {
    return "unreadable"
  }
}

/**
 * Copies the run of another conversation that had the same inputs reviewed, and returns the copy's id. Nothing is paid
 * for twice, and the two runs are independent from then on.
 */
export function reuseRun(
  conversations: Conversations,
  store: Store,
  { id, request }: Conversation,
  inputs: ReviewInputs,
): string | undefined {
  if (inputs.message > 0) return undefined
  // The other conversation's messages are not compared: a verdict that they led to on this same text still holds.
  const isSame = (other: ReviewInputs | undefined): boolean =>
    other?.text === inputs.text && other.world === inputs.world
  const match = conversations
    .recent()
    .find(
      (other) =>
        other.id !== id &&
        other.root === store.root &&
        isSame(other.run?.basis) &&
        Bun.deepEquals(other.run?.target, request.target),
    )
  const original = storedRuns(store).find((stored) => stored.id === match?.run?.id)
  if (!original) return undefined
  const { started, events } = readLog(original.file)
  // A run that was resumed and has edited files is not copied, because undoing the copy would revert those edits.
  if (events.some(({ type }) => type === "writing")) return undefined

  const copy = newStoredRun(store, Date.now())
  const log = createLog(copy.file, { ...started, id: copy.id })
  // The spending is copied too. Otherwise an agent could reset the spend limit by omitting the conversation's id.
  for (const event of events) log.append(event)
  log.close()
  return copy.id
}

/** Whether the text has changed since it passed or was approved. An approval holds only for the text that was read. */
export async function isOutdated({ root, request }: Conversation): Promise<boolean> {
  const approves = request.type === "plan_approval" || request.mode === "hook"
  if (!isPass(request.result) && !(approves && request.answer?.accepted)) return false
  const now = await openTarget(root, request.target)
    .then((target) => target.read())
    .catch(() => undefined)
  return now?.sha256 !== request.sha256
}
