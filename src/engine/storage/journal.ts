import type { RunEvent } from "../schema/events.ts"
import type { Run } from "../schema/state.ts"
import { reduce } from "../state/reduce.ts"
import type { Lock } from "./lock.ts"
import type { LogWriter } from "./log.ts"
import { saveRejections } from "./rejections.ts"

const BEARS_ON_REJECTIONS: readonly RunEvent["type"][] = ["decided", "decision_undone", "noted", "verifying", "resumed"]

/** A run's state and its log, kept in step: nothing has happened until it is written down. */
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
    if (BEARS_ON_REJECTIONS.includes(event.type) && !isAutomatic) saveRejections(this.rejectionsFile, next)
  }

  close(): void {
    this.log.close()
    for (const lock of this.locks) lock.release()
  }
}
