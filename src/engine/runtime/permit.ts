import type { RunEvent } from "../schema/events.ts"
import type { Session } from "../schema/session.ts"

/** Asks the user whether a command may run without a sandbox. If the call is cancelled, the answer is no. */
export async function askPermit(
  session: Session,
  record: (event: RunEvent) => void,
  request: { role: string; command: string },
  signal: AbortSignal,
): Promise<boolean> {
  if (signal.aborted) return false
  const id = crypto.randomUUID()
  const { promise, resolve } = Promise.withResolvers<boolean>()
  const unsubscribe = session.subscribe((update) => {
    const event = update.kind === "event" ? update.event : undefined
    if (event?.type === "permit_answered" && event.id === id) resolve(event.allowed)
  })
  const withdraw = (): void => record({ type: "permit_answered", id, allowed: false })
  signal.addEventListener("abort", withdraw)
  record({ type: "permit_asked", id, ...request })
  try {
    return await promise
  } finally {
    unsubscribe()
    signal.removeEventListener("abort", withdraw)
  }
}
