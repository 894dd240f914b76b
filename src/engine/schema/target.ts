import type { FileChange } from "./events.ts"
import type { CheckFinding } from "./findings.ts"
import type { Depth, Snapshot, TargetRef } from "./target-schema.ts"

// Types only, which keeps zod off the way to the first frame.
export type { Depth, DiffRef, Document, PlanRef, Snapshot, TargetRef } from "./target-schema.ts"

export const DEPTHS = ["light", "standard", "deep"] as const

/** A plan that has yet to be drafted. */
export const EMPTY_SNAPSHOT: Snapshot = { sha256: "", documents: [] }

/** The share of a large target that one agent is sent: a numbered part, or the part that holds a place. */
export type ExcerptFocus = { part: number } | { path: string; line: number | null }

/** What a review is about: a plan or a diff. */
export interface Target {
  /** Throws a UserError if the target is missing or unreadable. */
  read(): Promise<Snapshot>
  depth(snapshot: Snapshot): Promise<{ depth: Depth; reason: string }>
  check(snapshot: Snapshot): Promise<CheckFinding[]>
  /** The shared prefix of the agents' requests: at most two blocks, the steadier first, with no `hidden` file. */
  context(snapshot: Snapshot, hidden?: readonly string[]): Promise<string[]>
  /** What follows the prefix, where the target is too large to be part of it. */
  excerpt?(snapshot: Snapshot, focus: ExcerptFocus): string | undefined
  /** Where agents read the repository, if not in its working tree. It follows the last `read`. */
  folder?(): string
  /** Absolute paths that agents may not read, for what they hold and not for their names. */
  withheld?(snapshot: Snapshot): string[]
  /** One spelling for each file, however an agent wrote its path. */
  canonical(path: string, snapshot: Snapshot): string
  /** The text of one of the target's own files as it was reviewed; undefined for any other file. */
  textOf(path: string, snapshot: Snapshot): string | undefined
  /** Why a fix may not write to this path. */
  refuseEdit(path: string, snapshot: Snapshot): string | undefined
  /** Why no fix can be made at all. */
  whyUnfixable?(): Promise<string | undefined>
  /** Whether a place lies beyond what is under review. */
  isOutside?(path: string, line: number | null, snapshot: Snapshot): boolean
  /** The line at which a passage stood that the change under review removes. */
  removedAt?(path: string, quote: string, snapshot: Snapshot): number | undefined
  /** The files whose changes cannot be committed without other work. */
  uncommittable?(changes: readonly FileChange[]): Promise<string[]>
  /** Commits just these changes, and gives the commit's id. Safe to repeat after a kill. */
  commit?(changes: readonly FileChange[], message: string): Promise<string>
}

/** What stays the same from run to run: the user's rejections are remembered under it. */
export function targetName(ref: TargetRef): string {
  return ref.kind === "plan" ? `plan:${ref.path}` : `diff:${ref.branch ?? ref.base}`
}

export function targetTitle(ref: TargetRef): string {
  return ref.kind === "plan" ? ref.path : ref.label
}
