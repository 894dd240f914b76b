import type { Backend, BackendInfo } from "../agents/backend.ts"
import { messageOf } from "../errors.ts"
import { lookForChange } from "./chores/look.ts"
import type { Command } from "./commands.ts"
import type { RunEvent } from "./events.ts"
import { interpret } from "./interpret.ts"
import type { Journal } from "./journal.ts"
import { callAgent, doChore } from "./late.ts"
import { nextSteps, promptOf } from "./next-steps.ts"
import { askPermit } from "./permit.ts"
import { asksUser, lastRound } from "./select.ts"
import type { Session, Update } from "./session.ts"
import type { Run } from "./state.ts"
import type { Step, Task } from "./steps.ts"
import { familyOf } from "./tiers.ts"
import { textsIn, type Workspace } from "./workspace.ts"

const MAX_PARALLEL_CALLS = 16

function halted(error: unknown): RunEvent {
  return { type: "halted", message: messageOf(error) }
}

/** Runs whatever `nextSteps` says is due: calls side by side, chores one at a time. It decides nothing itself. */
export class Driver implements Session {
  private readonly listeners = new Set<(update: Update) => void>()
  private readonly calls = new Map<string, { stop: AbortController; done: Promise<void> }>()
  private chore: Promise<void> | undefined
  private timer: Timer | undefined
  private phase: "new" | "running" | "closing" = "new"
  private closed: Promise<void> | undefined
  private wantsRefresh = false
  private commandCount = 0
  private rest = Promise.withResolvers<Run>()

  constructor(
    private readonly journal: Journal,
    private readonly workspace: Workspace,
  ) {}

  get run(): Run {
    return this.journal.run
  }

  get backend(): BackendInfo | undefined {
    const role = this.run.making?.role ?? lastRound(this.run)?.seats[0]?.role
    return this.workspace.backend?.describe(role, familyOf(this.run, role ?? ""))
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
    const { promise } = this.rest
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
    await Promise.allSettled([this.chore, ...[...this.calls.values()].map(({ done }) => done)])
    // A pass holds only for the text that is on disk when it is reported.
    const last = this.run.concluded ? await lookForChange(this.run, this.workspace).catch(halted) : undefined
    if (last) this.record(last)
    const prompt = promptOf(this.run)
    if (prompt?.kind === "pause") this.record({ type: "paused", reason: prompt.reason })
    this.journal.close()
    this.rest.resolve(this.run)
  }

  private emit(update: Update): void {
    for (const listener of this.listeners) listener(update)
  }

  private record(event: RunEvent): void {
    this.journal.record(event)
    this.emit({ kind: "event", event, run: this.run })
  }

  private advance(): void {
    while (this.phase === "running" && !this.chore) {
      if (this.wantsRefresh && !this.run.writing && !this.run.halted) {
        this.wantsRefresh = false
        this.beginChore(() => lookForChange(this.run, this.workspace))
        return
      }
      const steps = nextSteps(this.run)
      const [first] = steps
      if (first?.kind === "chore") this.beginChore(() => doChore(first.chore, this.run, this.workspace))
      else if (first?.kind === "record" && !first.afterMs) this.record(first.event)
      else {
        this.pursue(steps)
        return
      }
    }
  }

  private beginChore(work: () => Promise<RunEvent | undefined>): void {
    const { commandCount } = this
    this.chore = work()
      .catch(halted)
      .then((event) => {
        // A result worked out before the user's last command may no longer hold, and is worked out again.
        if (event && commandCount === this.commandCount) this.record(event)
        else if (event?.type === "changed") this.wantsRefresh = true
        this.chore = undefined
        this.advance()
      })
  }

  private pursue(steps: readonly Step[]): void {
    const tasks = steps.flatMap((step) => (step.kind === "call" ? [step.task] : []))
    // A fault of ours is no reason to throw away an answer that is being paid for.
    const isHeldUp = this.run.halted !== null
    const wanted = new Set(tasks.map(({ key }) => key))
    for (const [key, { stop }] of this.calls) if (!isHeldUp && !wanted.has(key)) stop.abort()

    const { backend } = this.workspace
    for (const task of tasks) {
      if (backend && !this.calls.has(task.key) && this.calls.size < MAX_PARALLEL_CALLS) this.beginCall(task, backend)
    }
    this.schedule(steps)
    if (this.calls.size === 0 && !this.timer) {
      this.rest.resolve(this.run)
      this.rest = Promise.withResolvers()
    }
  }

  private schedule(steps: readonly Step[]): void {
    const delay = steps.find((step) => step.kind === "record")?.afterMs
    if (delay === undefined) {
      clearTimeout(this.timer)
      this.timer = undefined
      return
    }
    this.timer ??= setTimeout(() => {
      this.timer = undefined
      const due = this.chore ? undefined : nextSteps(this.run).find((step) => step.kind === "record")
      if (due) this.record(due.event)
      this.advance()
    }, delay)
  }

  private beginCall(task: Task, backend: Backend): void {
    const { key, role } = task
    const stop = new AbortController()
    const done = callAgent(
      task,
      this.run,
      { ...this.workspace, backend },
      {
        signal: stop.signal,
        onActivity: (activity) => this.emit({ kind: "activity", key, activity }),
        onUsage: (usage) => this.record({ type: "spent", key, usage }),
        onCaveat: (text) => this.run.caveats.includes(text) || this.record({ type: "caveat", text }),
        permit: asksUser(this.run)
          ? (command) => askPermit(this, (event) => this.record(event), { role, command }, stop.signal)
          : undefined,
        budget: () => this.run.settings.maxCost - this.run.spentUsd,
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
        // A chore works on the state that it began with, so answers wait their turn.
        while (this.chore) await this.chore
        if (event) this.record(event)
        this.calls.delete(key)
        this.emit({ kind: "call-ended", key })
        this.advance()
      })
    this.calls.set(key, { stop, done })
    this.emit({ kind: "call-started", task })
  }
}
