import { messageOf } from "../../engine/base/errors.ts"
import { outcomeOf } from "../../engine/rules/outcome.ts"
import type { Update } from "../../engine/schema/session.ts"
import type { Run } from "../../engine/schema/state.ts"
import { type Lock, tryLock } from "../../engine/storage/lock.ts"
import { openInboxInTmux } from "../inbox/tmux.ts"
import { errorResult, outOfRoundsResult } from "./feedback.ts"
import { callerName, INBOX, isProcessRunning, registerProcess } from "./process-locks.ts"
import { type OpenReview, takeReview } from "./review.ts"
import { isWithCaller } from "./rules.ts"
import type { Conversation, RequestStage } from "./schema.ts"
import { type Conversations, POLL_MS } from "./store.ts"
import { leaveUndecided, withResult } from "./transitions.ts"

export interface ServeOptions {
  /** Stops serving. The request stays as it is, and can be picked up again. */
  signal: AbortSignal
  /** Whether the inbox may be opened in tmux. */
  tmux: boolean
  onUpdate?(update: Update): void
}

/** Serves a request in the caller's process until it ends, doing each step that no inbox is open to do. */
export async function serveRequest(conversations: Conversations, id: string, options: ServeOptions): Promise<void> {
  const { home, env } = conversations
  let callerLock: Lock | undefined
  let inboxOpenedFor: number | undefined
  try {
    while (!options.signal.aborted) {
      const conversation = conversations.read(id)
      const { stage, turn, mode } = conversation.request
      if (stage === "done") return
      if (!callerLock) {
        callerLock = registerProcess(home, callerName(id))
        if (callerLock) conversations.showInInbox(id)
      }
      if (options.tmux && inboxOpenedFor !== turn) {
        inboxOpenedFor = turn
        await openInboxInTmux(home, env, {
          root: conversation.root,
          needsPerson: mode === "manual" && stage === "asking",
        })
      } else if (!(await stepRequest(conversations, conversation, options))) await Bun.sleep(POLL_MS)
    }
  } finally {
    callerLock?.release()
  }
}

/** Takes the request's next step. Returns false if that step is up to the user or to another process. */
async function stepRequest(conversations: Conversations, seen: Conversation, options: ServeOptions): Promise<boolean> {
  const { stage, mode } = seen.request
  if (stage === "asking" && mode === "manual") return false
  if (!isWithCaller(seen.request) && isProcessRunning(conversations.home, INBOX)) return false
  if (stage === "asking" || stage === "deciding") {
    conversations.advance(seen, (now) =>
      stage === "asking" ? withResult(now, outOfRoundsResult(now)) : leaveUndecided(now),
    )
    return true
  }
  // If two agents submit the same text at once, the second waits for this lock and then reuses the first one's run.
  const { target, sha256 } = seen.request
  const lock = tryLock(conversations.home, `text:${JSON.stringify([seen.root, target, sha256])}`)
  try {
    return lock !== undefined && (await reviewHeadless(conversations, seen, options))
  } finally {
    lock?.release()
  }
}

async function reviewHeadless(
  conversations: Conversations,
  seen: Conversation,
  options: ServeOptions,
): Promise<boolean> {
  const review = await takeReview(conversations, seen, { interactive: false, usesModel: true }, (present, error) =>
    withResult(present, errorResult(messageOf(error))),
  )
  if (!review) return false
  const isInboxOpen = (): boolean => isProcessRunning(conversations.home, INBOX)
  const next = (run: Run): RequestStage =>
    seen.request.stage !== "caller-concludes" && outcomeOf(run).status === "blocked" && isInboxOpen()
      ? "triage"
      : "done"
  let hasSettled = false
  try {
    hasSettled = await runHeadless(review, options)
  } finally {
    await review.close(hasSettled ? next : undefined)
  }
  return true
}

/** Lets the session run until it settles. Returns false if it is stopped or its request is withdrawn first. */
async function runHeadless({ session, isWanted }: OpenReview, { signal, onUpdate }: ServeOptions): Promise<boolean> {
  if (signal.aborted) return false
  if (onUpdate) session.subscribe(onUpdate)
  const settled = session.settled().then(() => true)
  while (!signal.aborted && isWanted()) {
    if (await Promise.race([settled, Bun.sleep(POLL_MS)])) return true
  }
  return false
}
