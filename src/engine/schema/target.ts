import { z } from "zod"
import { Diff } from "./diff.ts"
import type { FileChange } from "./events.ts"
import type { CheckFinding } from "./findings.ts"

export const Depth = z.enum(["light", "standard", "deep"])
export type Depth = z.infer<typeof Depth>

/** Names a pull request as it stood when its review began. */
export const PullRef = z.object({
  /** The forge's host name, such as `github.com`. */
  host: z.string(),
  /** The repository that it would be merged into, as `OWNER/NAME`. */
  repository: z.string(),
  number: z.number(),
  url: z.string(),
  title: z.string(),
  description: z.string(),
  /** The commit of the base branch, whose rules, reviewers and configuration apply. */
  base: z.string(),
  head: z.string(),
})
export type PullRef = z.infer<typeof PullRef>

/** Names a plan. Paths are relative to the repository's root, or absolute for a file outside it. */
export const PlanRef = z.object({
  kind: z.literal("plan"),
  path: z.string(),
  spec: z.string().nullable(),
  /** The pull request that the plan is read from, in place of the working tree. */
  pull: PullRef.optional(),
  /** The further plans of that pull request, which are reviewed in the same run. */
  others: z.array(z.object({ path: z.string(), spec: z.string().nullable() })).optional(),
})
export type PlanRef = z.infer<typeof PlanRef>

/** A file's decoded text, with `\n` line ends and no byte-order mark. */
export const Document = z.object({ path: z.string(), text: z.string() })
export type Document = z.infer<typeof Document>

/** The globs that choose which changed files are reviewed. An empty `include` means all of them. */
export const PathFilter = z.object({
  include: z.array(z.string()),
  exclude: z.array(z.string()),
  /** The repository's file that gave some of the globs. They never leave it out, so a change to them is reviewed. */
  source: z.string().optional(),
})
export type PathFilter = z.infer<typeof PathFilter>

export const DiffRef = z.object({
  kind: z.literal("diff"),
  /** The range in the user's words, such as `feature vs main`. */
  label: z.string(),
  /** A commit, or the empty tree. */
  base: z.string(),
  /** The commit at which an explicit range ends; null for the working tree. */
  head: z.string().nullable(),
  /** The branch under review, and its commit when the run began. */
  branch: z.string().nullable(),
  tip: z.string().nullable(),
  /** For an explicit range, the branch that was checked out when the run began. Null is a detached head. */
  startedOn: z.string().nullable().optional(),
  /** The paths whose uncommitted work is no part of an explicit range. Null if `head` was not checked out. */
  setAside: z.array(z.string()).nullable(),
  /** The path of the plan that the code should implement. */
  plan: z.string().nullable(),
  /** The text of that plan as it passed its review. If this is set, the file is not read again. */
  passedPlan: z.array(Document).optional(),
  /** The index is reviewed in place of the working tree. `tree` holds it if it was a hook's temporary index. */
  staged: z.object({ tree: z.string().nullable() }).optional(),
  filter: PathFilter.optional(),
  /** The branch's last review. A file is left out while the hash of its change is the one in `reviewed`. */
  since: z.object({ run: z.string(), reviewed: z.record(z.string(), z.string()) }).optional(),
  /** The pull request that this change is. */
  pull: PullRef.optional(),
})
export type DiffRef = z.infer<typeof DiffRef>

export const TargetRef = z.discriminatedUnion("kind", [PlanRef, DiffRef])
export type TargetRef = z.infer<typeof TargetRef>

/** The target at one moment. For a single file, `sha256` is that of its bytes. */
export const Snapshot = z.object({
  sha256: z.string(),
  documents: z.array(Document),
  /** The hash of the spec that a plan is held against, if it has one. */
  specSha256: z.string().optional(),
  /** The hash of the supporting documents, such as the data model, if the plan is in a feature folder. */
  supportSha256: z.string().optional(),
  diff: Diff.optional(),
})
export type Snapshot = z.infer<typeof Snapshot>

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
