import { UserError } from "../../engine/base/errors.ts"
import { INBOX, registerProcess } from "../../integrations/conversation/process-locks.ts"
import { Conversations } from "../../integrations/conversation/store.ts"
import { RequestQueue } from "../../integrations/inbox/queue.ts"
import { showInbox } from "../../ui/inbox/inbox.tsx"
import type { Invocation } from "../commands.ts"
import { isInteractive } from "../terminal.ts"

const INTERRUPTED = 130
/** How long a write waits for a conversation's lock. It is short because the wait freezes the screen. */
const LOCK_TIMEOUT_MS = 1000

export async function run(invocation: Invocation): Promise<number> {
  if (!isInteractive(invocation)) throw new UserError("The inbox needs a terminal. Open it in one, beside your agent.")
  const conversations = new Conversations(invocation.env, LOCK_TIMEOUT_MS)
  const inboxLock = registerProcess(conversations.home, INBOX)
  if (!inboxLock) throw new UserError("The inbox is open in another terminal. Use that one, or quit it first.")
  const queue = new RequestQueue(conversations)
  try {
    return (await showInbox(queue)) === "interrupted" ? INTERRUPTED : 0
  } finally {
    await queue.close()
    inboxLock.release()
  }
}
