import type { FileChange } from "./events.ts"
import type { CheckFinding } from "./findings.ts"
import type { Depth, Snapshot, TargetRef } from "./target-schema.ts"

// Only types are re-exported, so that importing this file does not load zod before the first frame.
export type { Depth, DiffRef, Document, PathFilter, PlanRef, PullRef, Snapshot, TargetRef } from "./target-schema.ts"

export const DEPTHS = ["light", "standard", "deep"] as const

/** The snapshot of a plan that has yet to be drafted. */
export const EMPTY_SNAPSHOT: Snapshot = { sha256: "", documents: [] }

/** Selects what one agent is sent of a large target: a numbered part, or the part that holds a given line. */
export type ExcerptFocus = { part: number } | { path: string; line: number | null }

/** What a review is about: a plan or a diff. */
export interface Target {
  /** Throws a UserError if the target is missing or unreadable. */
  read(): Promise<Snapshot>
  depth(snapshot: Snapshot): Promise<{ depth: Depth; reason: string }>
  check(snapshot: Snapshot): Promise<CheckFinding[]>
  /** Builds the prompt prefix that agents share (see `AgentCall.shared`), leaving out the `hidden` files. */
  context(snapshot: Snapshot, hidden?: readonly string[]): Promise<string[]>
  /** Returns the part of the target to send after the prefix, if the target is too large to be in the prefix. */
  excerpt?(snapshot: Snapshot, focus: ExcerptFocus): string | undefined
  /** The folder in which agents read the repository, if not its working tree. Each `read` may change it. */
  folder?(): string
  /** The absolute paths that agents may not read because of their content, whatever their names. */
  withheld?(snapshot: Snapshot): string[]
  /** Normalises a path that an agent wrote, so that each file has one spelling. */
  canonical(path: string, snapshot: Snapshot): string
  /** The text of one of the target's own files as it was reviewed; undefined for any other file. */
  textOf(path: string, snapshot: Snapshot): string | undefined
  /** Why a fix may not write to this path. */
  refuseEdit(path: string, snapshot: Snapshot): string | undefined
  /** Why no fix can be made at all. */
  whyUnfixable?(): Promise<string | undefined>
  /** Whether a line is outside what is under review. */
  isOutside?(path: string, line: number | null, snapshot: Snapshot): boolean
  /** Finds a quote among the lines that the diff removes, and returns the line where it stood. */
  removedAt?(path: string, quote: string, snapshot: Snapshot): number | undefined
  /** The files whose changes cannot be committed without other work. */
  uncommittable?(changes: readonly FileChange[]): Promise<string[]>
  /** Commits just these changes, and gives the commit's id. Safe to repeat after a kill. */
  commit?(changes: readonly FileChange[], message: string): Promise<string>
}

/** A name for the target that is stable across runs. The user's rejections are remembered under it. */
export function targetName(ref: TargetRef): string {
  if (ref.pull) return `pull:${ref.pull.repository.toLowerCase()}#${ref.pull.number}`
  return ref.kind === "plan" ? `plan:${ref.path}` : `diff:${ref.branch ?? ref.base}`
}

export function targetTitle(target: { path: string } | { label: string }): string {
  return "path" in target ? target.path : target.label
}

/** Where `record` keeps the passes and rejections that a team shares. */
export const RECORDS_FOLDER = ".review-tui/records"
