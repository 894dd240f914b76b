import type { RunEvent } from "../schema/events.ts"
import type { Run } from "../schema/state.ts"
import { reduce } from "../state/reduce.ts"
import type { Lock } from "./lock.ts"
import type { LogWriter } from "./log.ts"
import { saveRejections } from "./rejections.ts"

const AFFECTS_REJECTIONS: readonly RunEvent["type"][] = ["decided", "decision_undone", "noted", "verifying", "resumed"]

/** Keeps a run's state and its log in step. The state changes only after the event is in the log. */
export class Journal {
  constructor(
    public run: Run,
    private readonly log: LogWriter,
    private readonly locks: readonly Lock[],
    private readonly rejectionsFile: string,
  ) {}

  record(event: RunEvent): void {
    const stamped = { ...event, at: Date.now() }
    const next = reduce(this.run, stamped)
    this.log.append(stamped)
    this.run = next
    const isAutomatic = event.type === "verifying" && !event.byUser
    if (AFFECTS_REJECTIONS.includes(event.type) && !isAutomatic) saveRejections(this.rejectionsFile, next)
  }

  close(): void {
    this.log.close()
    for (const lock of this.locks) lock.release()
  }
}
