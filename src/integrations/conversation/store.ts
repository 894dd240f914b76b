import { existsSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import type { Environment } from "../../engine/base/environment.ts"
import { UserError } from "../../engine/base/errors.ts"
import { oneLine } from "../../engine/base/text/printable.ts"
import { keepEarlierDeclines, savePlanAnswer } from "../../engine/storage/declines.ts"
import { makePrivateDir, openStore, stateHome, writePrivateFile, writingState } from "../../engine/storage/store.ts"
import { readVersioned, type StoredFormat } from "../../engine/storage/versioned.ts"
import { callerName, isProcessRunning, LOCK_TIMEOUT_MS, withLock } from "./process-locks.ts"
import { CONVERSATION_FORMAT, Conversation } from "./schema.ts"

const FORMAT: StoredFormat = {
  name: "conversation",
  version: CONVERSATION_FORMAT,
  remedy: "It was left as it is. Delete it to start anew.",
}

/** How often a process that waits for another one checks the files. */
export const POLL_MS = 100

const ID = /^[0-9a-f]{12}$/
const RECENT = 20

/**
 * Stores the conversations of all repositories, one private file each. Callers and the inbox communicate through it.
 */
export class Conversations {
  readonly home: string
  private readonly folder: string
  /** A folder with an empty file for each unfinished request, so that the inbox need not read the finished ones. */
  private readonly marks: string
  private readonly cache = new Map<string, { stamp: string; conversation: Conversation }>()

  /** `lockTimeoutMs` is how long a write waits for another writer. */
  constructor(
    readonly env: Environment,
    private readonly lockTimeoutMs = LOCK_TIMEOUT_MS,
  ) {
    this.home = stateHome(env)
    this.folder = join(this.home, "conversations")
    this.marks = join(this.folder, "unfinished")
  }

  /** Reads a conversation if it exists. It returns the same object for as long as the file is unchanged. */
  find(id: string): Conversation | undefined {
    if (!ID.test(id) || !existsSync(this.folder)) return undefined
    const stat = statSync(this.fileOf(id), { bigint: true, throwIfNoEntry: false })
    if (!stat) return undefined
    const stamp = `${stat.ino}:${stat.size}:${stat.mtimeNs}`
    const cached = this.cache.get(id)
    if (cached?.stamp === stamp) return cached.conversation
    const conversation = readVersioned(FORMAT, this.fileOf(id), Conversation.parse)
    this.cache.set(id, { stamp, conversation })
    return conversation
  }

  read(id: string): Conversation {
    const conversation = this.find(id)
    if (conversation) return conversation
    throw new UserError(
      `There is no conversation "${oneLine(id).slice(0, 80)}". Use the conversation_id that request returned, or call request without one to start anew.`,
    )
  }

  /** Creates or changes a conversation, with no other writer in between. */
  write(id: string, change: (present: Conversation | undefined) => Conversation): Conversation {
    return this.locked(id, () => {
      this.cache.delete(id)
      const present = this.find(id)
      const next = change(present)
      if (next === present) return next
      if (
        present?.request.answer &&
        present.request.target.kind === "plan" &&
        present.request.turn !== next.request.turn
      )
        keepEarlierDeclines(openStore(present.root, this.env))
      const { answer, target, documents } = next.request
      // A later request replaces this one, so the user's answer on a plan is also kept where `status` finds it.
      if (answer && answer.turn !== present?.request.answer?.turn && target.kind === "plan")
        savePlanAnswer(openStore(next.root, this.env), documents, answer)
      if (next.request.stage !== "done") this.mark(id)
      writePrivateFile(this.fileOf(id), `${JSON.stringify(next)}\n`)
      if (next.request.stage === "done") this.unmark(id)
      this.cache.delete(id)
      return next
    })
  }

  update(id: string, change: (present: Conversation) => Conversation): Conversation {
    return this.write(id, (present) => change(present ?? this.read(id)))
  }

  /** Changes a conversation only if its request is still the one that was seen, and at the same stage. */
  advance({ id, request: seen }: Conversation, change: (present: Conversation) => Conversation): Conversation {
    return this.update(id, (present) =>
      present.request.turn === seen.turn && present.request.stage === seen.stage ? change(present) : present,
    )
  }

  /** Leaves a request out of `unfinished` if its caller has gone, until a caller serves it again. */
  hideFromInbox(id: string): void {
    this.locked(id, () => isProcessRunning(this.home, callerName(id)) || this.unmark(id))
  }

  showInInbox(id: string): void {
    this.locked(id, () => this.read(id).request.stage === "done" || this.mark(id))
  }

  /** The conversations whose request has not ended, oldest first. */
  unfinished(): Conversation[] {
    return this.readable(namesIn(this.marks))
      .filter(({ request }) => request.stage !== "done")
      .sort((a, b) => a.request.at - b.request.at)
  }

  /** The most recently changed conversations, newest first. */
  recent(): Conversation[] {
    const ids = namesIn(this.folder)
      .flatMap((name) => name.match(/^(\w+)\.json$/)?.[1] ?? [])
      .map((id) => ({ id, at: statSync(this.fileOf(id), { throwIfNoEntry: false })?.mtimeMs ?? 0 }))
      .sort((a, b) => b.at - a.at)
    return this.readable(ids.slice(0, RECENT).map(({ id }) => id))
  }

  /** Like `find`, but ignores a damaged file. That is reported to its own caller, and must not stop the others. */
  peek(id: string): Conversation | undefined {
    try {
      return this.find(id)
    } catch {
      return undefined
    }
  }

  private locked<Value>(id: string, step: () => Value): Value {
    return withLock(this.home, `conversation:${id}`, step, this.lockTimeoutMs)
  }

  private mark(id: string): void {
    writingState(this.marks, () => writeFileSync(join(makePrivateDir(this.marks), id), "", { mode: 0o600 }))
  }

  private unmark(id: string): void {
    rmSync(join(this.marks, id), { force: true })
  }

  private readable(ids: string[]): Conversation[] {
    return ids.flatMap((id) => this.peek(id) ?? [])
  }

  private fileOf(id: string): string {
    return join(this.folder, `${id}.json`)
  }
}

export function newConversationId(): string {
  return crypto.randomUUID().slice(-12)
}

function namesIn(folder: string): string[] {
  return existsSync(folder) ? readdirSync(folder) : []
}
