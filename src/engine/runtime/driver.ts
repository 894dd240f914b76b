import { spendLimitWarning } from "../agents/describe.ts"
import { callLabel, pendingSideCalls } from "../agents/jobs.ts"
import { textsIn, type Workspace } from "../agents/workspace.ts"
import { messageOf } from "../base/errors.ts"
import { interpret } from "../rules/interpret.ts"
import { nextSteps, promptOf } from "../rules/next-steps.ts"
import type { Backend, BackendInfo } from "../schema/backend.ts"
import { isSideKey } from "../schema/call-keys.ts"
import type { Command } from "../schema/commands.ts"
import type { RunEvent } from "../schema/events.ts"
import type { Session, Update } from "../schema/session.ts"
import type { Run } from "../schema/state.ts"
import type { Call, Step } from "../schema/steps.ts"
import { asksUser, lastRound } from "../state/select.ts"
import { modelSizeOf } from "../state/tiers.ts"
import type { Journal } from "../storage/journal.ts"
import { detectChange } from "./effects/recheck.ts"
import { callAgent, runEffect } from "./lazy.ts"
import { askPermit } from "./permit.ts"
import { Reservations } from "./reservations.ts"

const MAX_PARALLEL_CALLS = 16
/** Side calls have a limit of their own, so that they never keep a reviewer waiting. */
const MAX_PARALLEL_SIDE_CALLS = 4

function halted(error: unknown): RunEvent {
  return { type: "halted", message: messageOf(error) }
}

/**
 * Runs the steps that `nextSteps` says are due, and logs their results. Calls run in parallel and effects one at a
 * time. The driver decides nothing itself.
 */
export class Driver implements Session {
  private readonly listeners = new Set<(update: Update) => void>()
  private readonly calls = new Map<string, { stop: AbortController; done: Promise<void> }>()
  private readonly budget = (): number => this.run.settings.maxCost - this.run.spentUsd
  private readonly reservations = new Reservations(this.budget)
  private effect: Promise<void> | undefined
  private timer: Timer | undefined
  private phase: "new" | "running" | "closing" = "new"
  private closed: Promise<void> | undefined
  private wantsRefresh = false
  private commandCount = 0
  private idle = Promise.withResolvers<Run>()

  constructor(
    private readonly journal: Journal,
    private readonly workspace: Workspace,
  ) {}

  get run(): Run {
    return this.journal.run
  }

  get backend(): BackendInfo | undefined {
    const role = this.run.authoring?.role ?? lastRound(this.run)?.slots[0]?.role
    return this.workspace.backend?.describe(role, modelSizeOf(this.run, role ?? ""))
  }

  subscribe(listener: (update: Update) => void): () => void {
    this.listeners.add(listener)
    return () => this.listeners.delete(listener)
  }

  start(): void {
    if (this.phase === "new") this.phase = "running"
    this.advance()
  }

  send(command: Command): string | undefined {
    const events = this.phase === "closing" ? "The run is closed" : interpret(this.run, command)
    if (typeof events === "string") return events
    this.commandCount += 1
    this.wantsRefresh ||= command.type === "close-triage" || command.type === "continue"
    for (const event of events) this.record(event)
    this.advance()
    return undefined
  }

  refresh(): void {
    this.wantsRefresh = true
    this.advance()
  }

  textOf(path: string): string | undefined {
    return textsIn(this.workspace, this.run).read(path)
  }

  settled(): Promise<Run> {
    const { promise } = this.idle
    this.start()
    return this.closed?.then(() => this.run) ?? promise
  }

  close(): Promise<void> {
    this.closed ??= this.shutDown()
    return this.closed
  }

  private async shutDown(): Promise<void> {
    this.phase = "closing"
    clearTimeout(this.timer)
    for (const { stop } of this.calls.values()) stop.abort()
    await Promise.allSettled([this.effect, ...[...this.calls.values()].map(({ done }) => done)])
    // A pass holds only for the reviewed text, so the disk is checked once more before the pass is reported.
    const last = this.run.concluded ? await detectChange(this.run, this.workspace).catch(halted) : undefined
    if (last) this.record(last)
    const prompt = promptOf(this.run)
    if (prompt?.kind === "pause") this.record({ type: "paused", reason: prompt.reason })
    this.journal.close()
    this.idle.resolve(this.run)
  }

  private emit(update: Update): void {
    for (const listener of this.listeners) listener(update)
  }

  private record(event: RunEvent): void {
    this.journal.record(event)
    this.emit({ kind: "event", event, run: this.run })
  }

  /** Performs the steps that are due, until an effect is running or only calls and questions are left. */
  private advance(): void {
    while (this.phase === "running" && !this.effect) {
      if (this.wantsRefresh && !this.run.writing && !this.run.halted) {
        this.wantsRefresh = false
        this.beginEffect(() => detectChange(this.run, this.workspace))
        return
      }
      const steps = nextSteps(this.run)
      const [first] = steps
      if (first?.kind === "effect") this.beginEffect(() => runEffect(first.effect, this.run, this.workspace))
      else if (first?.kind === "record" && !first.afterMs) this.record(first.event)
      else {
        this.syncCalls(steps)
        return
      }
    }
  }

  private beginEffect(work: () => Promise<RunEvent | undefined>): void {
    const { commandCount } = this
    this.effect = work()
      .catch(halted)
      .then((event) => {
        // If the user gave a command meanwhile, the result may be stale. It is dropped, and the effect runs again.
        if (event && commandCount === this.commandCount) this.record(event)
        else if (event?.type === "changed") this.wantsRefresh = true
        this.effect = undefined
        this.advance()
      })
  }

  /** Starts the calls that are due, cancels those that no longer are, and resolves `settled` if nothing is running. */
  private syncCalls(steps: readonly Step[]): void {
    const due = [...steps.flatMap((step) => (step.kind === "call" ? [step.call] : [])), ...pendingSideCalls(this.run)]
    // Calls go on while a failed effect halts the run, since their answers are already being paid for.
    const isHalted = this.run.halted !== null
    const wanted = new Set(due.map(({ key }) => key))
    for (const [key, { stop }] of this.calls) if (!isHalted && !wanted.has(key)) stop.abort()

    const { backend } = this.workspace
    for (const call of due) {
      if (backend && !this.calls.has(call.key) && this.hasRoomFor(call)) this.beginCall(call, backend)
    }
    this.schedule(steps)
    if (this.calls.size === 0 && !this.timer) {
      this.idle.resolve(this.run)
      this.idle = Promise.withResolvers()
    }
  }

  private hasRoomFor({ job }: Call): boolean {
    const sideCalls = [...this.calls.keys()].filter(isSideKey).length
    return job === "side" ? sideCalls < MAX_PARALLEL_SIDE_CALLS : this.calls.size - sideCalls < MAX_PARALLEL_CALLS
  }

  /** Keeps a timer for a delayed `record` step, which is recorded only if it is still due by then. */
  private schedule(steps: readonly Step[]): void {
    const delay = steps.find((step) => step.kind === "record")?.afterMs
    if (delay === undefined) {
      clearTimeout(this.timer)
      this.timer = undefined
      return
    }
    this.timer ??= setTimeout(() => {
      this.timer = undefined
      const due = this.effect ? undefined : nextSteps(this.run).find((step) => step.kind === "record")
      if (due) this.record(due.event)
      this.advance()
    }, delay)
  }

  private addCaveat(text: string): void {
    if (!this.run.caveats.includes(text)) this.record({ type: "caveat", text })
  }

  private reserve(key: string, usd: number, signal: AbortSignal): Promise<void> {
    const admitted = this.reservations.reserve(key, usd, signal)
    if (this.reservations.isWaiting(key))
      this.emit({ kind: "activity", key, activity: { kind: "notice", line: "waiting for room under the spend limit" } })
    return admitted
  }

  private beginCall(call: Call, backend: Backend): void {
    const { key, role } = call
    const warning = spendLimitWarning(backend.describe(role, modelSizeOf(this.run, role)), this.run.settings.maxCost)
    if (warning) this.addCaveat(warning)
    const stop = new AbortController()
    const done = callAgent(
      call,
      this.run,
      { ...this.workspace, backend },
      {
        signal: stop.signal,
        onActivity: (activity) => this.emit({ kind: "activity", key, activity }),
        onUsage: (usage) => this.record({ type: "spent", key, usage }),
        // A side call's caveats are dropped, since caveats qualify the outcome and a side call does not affect it.
        onCaveat: (text) => call.job === "side" || this.addCaveat(text),
        permit: asksUser(this.run)
          ? (command) => askPermit(this, (event) => this.record(event), { role, command }, stop.signal)
          : undefined,
        budget: this.budget,
        reserve: (usd) => this.reserve(key, usd, stop.signal),
      },
    )
      .catch(
        (error): RunEvent => ({
          type: "failed",
          key,
          role,
          failure: { kind: "incomplete", message: messageOf(error) },
        }),
      )
      .then(async (event) => {
        this.reservations.release(key)
        // The answer is recorded only between effects, since an effect relies on the state that it began with.
        while (this.effect) await this.effect
        if (event) this.record(event)
        this.calls.delete(key)
        this.emit({ kind: "call-ended", key })
        this.advance()
      })
    this.calls.set(key, { stop, done })
    this.emit({ kind: "call-started", call, label: callLabel(call) })
  }
}
