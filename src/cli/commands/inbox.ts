import { UserError } from "../../engine/base/errors.ts"
import { announce, INBOX } from "../../integrations/conversation/presence.ts"
import { Conversations } from "../../integrations/conversation/store.ts"
import { Desk } from "../../integrations/inbox/desk.ts"
import { withLightInk } from "../../ui/lighten-ink.ts"
import type { Invocation } from "../commands.ts"
import { isInteractive } from "../terminal.ts"

const INTERRUPTED = 130
/** The screen stands still while a write waits. */
const PATIENCE_MS = 1000

export async function run(invocation: Invocation): Promise<number> {
  if (!isInteractive(invocation)) throw new UserError("The inbox needs a terminal. Open it in one, beside your agent.")
  const { showInbox } = await withLightInk(() => import("../../ui/inbox/inbox.tsx"))
  const conversations = new Conversations(invocation.env, PATIENCE_MS)
  const presence = announce(conversations.home, INBOX)
  if (!presence) throw new UserError("The inbox is open in another terminal. Use that one, or quit it first.")
  const desk = new Desk(conversations)
  try {
    return (await showInbox(desk)) === "interrupted" ? INTERRUPTED : 0
  } finally {
    await desk.close()
    presence.release()
  }
}
