import { lstatSync, readFileSync } from "node:fs"
import { join } from "node:path"
import type { Routes } from "../../config/routes.ts"
import { sha256 } from "../../engine/base/text/hash.ts"
import { readSpec } from "../../engine/plan/read.ts"
import { listFiles } from "../../engine/repo/files.ts"
import { openTarget } from "../../engine/runtime/open-target.ts"
import type { Settings } from "../../engine/schema/settings.ts"
import { createLog } from "../../engine/storage/log.ts"
import { readLog } from "../../engine/storage/read-log.ts"
import type { Store } from "../../engine/storage/store.ts"
import { newStoredRun, storedRuns } from "../../engine/storage/stored-runs.ts"
import { currentTurns, isPass, lastMessageId } from "./rules.ts"
import type { Conversation, ReviewInputs } from "./schema.ts"
import type { Conversations } from "./store.ts"

/** Beyond these, a file's size and time stand for its content. */
const HASH_LIMITS = { files: 5000, bytes: 256 * 1024 }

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
 * Where another conversation has had the very same thing reviewed, this one starts from a copy of its run:
 * nothing is paid for twice, and the two go their own ways from there. Returns the copy's id.
 */
export function reuseRun(
  conversations: Conversations,
  store: Store,
  { id, request }: Conversation,
  inputs: ReviewInputs,
): string | undefined {
  if (inputs.message > 0) return undefined
  // The other's messages won it a verdict on this very text, which stands.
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
  // Someone has resumed it and let it edit, and a copy could take those edits back.
  if (events.some(({ type }) => type === "writing")) return undefined

  const copy = newStoredRun(store, Date.now())
  const log = createLog(copy.file, { ...started, id: copy.id })
  // What was spent is copied too, or leaving out the conversation's id would lift the spend limit.
  for (const event of events) log.append(event)
  log.close()
  return copy.id
}

/** A yes holds only for the text that it was given to. */
export async function isOutdated({ root, request }: Conversation): Promise<boolean> {
  const approves = request.type === "plan_approval" || request.mode === "hook"
  if (!isPass(request.result) && !(approves && request.answer?.accepted)) return false
  const now = await openTarget(root, request.target)
    .then((target) => target.read())
    .catch(() => undefined)
  return now?.sha256 !== request.sha256
}
