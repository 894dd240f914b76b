import { z } from "zod"
import { Diff } from "./diff.ts"
import { DEPTHS } from "./target.ts"

export const Depth = z.enum(DEPTHS)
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
