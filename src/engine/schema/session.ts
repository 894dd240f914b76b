import type { Activity, BackendInfo } from "./backend.ts"
import type { Command } from "./commands.ts"
import type { RunEvent } from "./events.ts"
import type { Run } from "./state.ts"
import type { Call } from "./steps.ts"

export type Update =
  | { kind: "event"; event: RunEvent; run: Run }
  | { kind: "call-started"; call: Call; label: string }
  | { kind: "activity"; key: string; activity: Activity }
  /** Follows the call's `answered` or `failed` event. A cancelled call has neither. */
  | { kind: "call-ended"; key: string }

/** An open run. The TUI, the headless run and the MCP server differ only in who answers its prompts. */
export interface Session {
  readonly run: Run
  /** Undefined without a model. */
  readonly backend: BackendInfo | undefined
  /** Set if the run is only being looked at. Every command is then refused with this message. */
  readonly whyReadOnly?: string
  subscribe(listener: (update: Update) => void): () => void
  /** Starts the run. Nothing happens before this, so a listener that subscribes first misses nothing. */
  start(): void
  /** Returns why the command is refused, if it is. */
  send(command: Command): string | undefined
  /** Looks for changes on disk, as after the user's editor has closed. */
  refresh(): void
  /** Returns the present text of the file that a finding or its evidence names. */
  textOf(path: string): string | undefined
  /** Resolves when nothing more happens without a person. */
  settled(): Promise<Run>
  /** Cancels the calls in flight and releases the locks. The run can be resumed. */
  close(): Promise<void>
}
