import { messageOf } from "../../engine/base/errors.ts"
import { outcomeOf } from "../../engine/rules/outcome.ts"
import type { Update } from "../../engine/schema/session.ts"
import type { Run } from "../../engine/schema/state.ts"
import { type Lock, tryLock } from "../../engine/storage/lock.ts"
import { openInboxInTmux } from "../inbox/tmux.ts"
import { failed, outOfRounds } from "./feedback.ts"
import { leaveUndecided, settle } from "./moves.ts"
import { announce, callerOf, INBOX, isPresent } from "./presence.ts"
import { type Review, takeReview } from "./review.ts"
import { isWithCaller } from "./rules.ts"
import type { Conversation, Stage } from "./schema.ts"
import { type Conversations, POLL_MS } from "./store.ts"

export interface Attendance {
  /** Stops the work. The request stays as it is, and can be picked up again. */
  signal: AbortSignal
  /** Whether the inbox may be opened in tmux. */
  tmux: boolean
  onUpdate?(update: Update): void
}

/** The caller's side of a request: sees it through to its end, doing whatever no inbox is there to do. */
export async function attend(conversations: Conversations, id: string, attendance: Attendance): Promise<void> {
  const { home, env } = conversations
  let presence: Lock | undefined
  let summonedFor: number | undefined
  try {
    while (!attendance.signal.aborted) {
      const conversation = conversations.read(id)
      const { stage, turn, mode } = conversation.request
      if (stage === "done") return
      if (!presence) {
        presence = announce(home, callerOf(id))
        if (presence) conversations.unshelve(id)
      }
      if (attendance.tmux && summonedFor !== turn) {
        summonedFor = turn
        await openInboxInTmux(home, env, {
          root: conversation.root,
          needsPerson: mode === "manual" && stage === "asking",
        })
      } else if (!(await doOwnPart(conversations, conversation, attendance))) await Bun.sleep(POLL_MS)
    }
  } finally {
    presence?.release()
  }
}

/** False if there is only waiting to do. */
async function doOwnPart(conversations: Conversations, seen: Conversation, attendance: Attendance): Promise<boolean> {
  const { stage, mode } = seen.request
  if (stage === "asking" && mode === "manual") return false
  if (!isWithCaller(seen.request) && isPresent(conversations.home, INBOX)) return false
  if (stage === "asking" || stage === "deciding") {
    conversations.advance(seen, (now) => (stage === "asking" ? settle(now, outOfRounds(now)) : leaveUndecided(now)))
    return true
  }
  // Of two agents that bring the same text at once, the second waits, and then starts from the first one's run.
  const { target, sha256 } = seen.request
  const turn = tryLock(conversations.home, `text:${JSON.stringify([seen.root, target, sha256])}`)
  try {
    return turn !== undefined && (await reviewHeadless(conversations, seen, attendance))
  } finally {
    turn?.release()
  }
}

async function reviewHeadless(
  conversations: Conversations,
  seen: Conversation,
  attendance: Attendance,
): Promise<boolean> {
  const review = await takeReview(conversations, seen, { interactive: false, usesModel: true }, (present, error) =>
    settle(present, failed(messageOf(error))),
  )
  if (!review) return false
  const isInboxOpen = (): boolean => isPresent(conversations.home, INBOX)
  const next = (run: Run): Stage =>
    seen.request.stage !== "caller-concludes" && outcomeOf(run).status === "blocked" && isInboxOpen()
      ? "triage"
      : "done"
  let hasSettled = false
  try {
    hasSettled = await runHeadless(review, attendance)
  } finally {
    await review.close(hasSettled ? next : undefined)
  }
  return true
}

async function runHeadless({ session, isWanted }: Review, { signal, onUpdate }: Attendance): Promise<boolean> {
  if (signal.aborted) return false
  if (onUpdate) session.subscribe(onUpdate)
  const settled = session.settled().then(() => true)
  while (!signal.aborted && isWanted()) {
    if (await Promise.race([settled, Bun.sleep(POLL_MS)])) return true
  }
  return false
}
