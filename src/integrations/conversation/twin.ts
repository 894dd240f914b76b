import { createLog } from "../../engine/storage/log.ts"
import { readLog } from "../../engine/storage/read-log.ts"
import type { Store } from "../../engine/storage/store.ts"
import { newStoredRun, storedRuns } from "../../engine/storage/stored-runs.ts"
import type { Basis, Conversation } from "./schema.ts"
import type { Conversations } from "./store.ts"

/**
 * Where another conversation has had the very same thing reviewed, this one starts from a copy of its run:
 * nothing is paid for twice, and the two go their own ways from there. Returns the copy's id.
 */
export function copyTwinRun(
  conversations: Conversations,
  store: Store,
  { id, request }: Conversation,
  basis: Basis,
): string | undefined {
  if (basis.message > 0) return undefined
  // The other's messages won it a verdict on this very text, which stands.
  const isSame = (other: Basis | undefined): boolean => other?.text === basis.text && other.world === basis.world
  const twin = conversations
    .recent()
    .find(
      (other) =>
        other.id !== id &&
        other.root === store.root &&
        isSame(other.run?.basis) &&
        Bun.deepEquals(other.run?.target, request.target),
    )
  const original = storedRuns(store).find((stored) => stored.id === twin?.run?.id)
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
