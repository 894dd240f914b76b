import { z } from "zod"
import { Answer, Failure, Usage } from "./answer.ts"
import { Decision, Report, ScriptResult, Severity, Similar, Splice } from "./findings.ts"
import { Inquiry } from "./inquiry.ts"
import { Settings } from "./settings.ts"
import { Depth, Document, Snapshot, TargetRef } from "./target.ts"

/** One reviewer of a round. `name` is unique in the round, and `brief` is added to the role's prompt. */
export const ReviewerSlot = z.object({
  name: z.string(),
  role: z.string(),
  brief: z.string(),
  /** The part that this reviewer reads, if the target is split among reviewers. */
  part: z.number().optional(),
})
export type ReviewerSlot = z.infer<typeof ReviewerSlot>

/** A finding as a merge leaves it, with its reports given by id. A null `decision` keeps the finding's present one. */
export const Row = z.object({
  id: z.string(),
  reports: z.array(z.string()),
  lead: z.string(),
  severity: Severity,
  decision: Decision.nullable(),
  remembered: z.string().nullable(),
  similar: Similar.nullish(),
})
export type Row = z.infer<typeof Row>

export const FindingDecision = z.object({ id: z.string(), decision: Decision })
export type FindingDecision = z.infer<typeof FindingDecision>

/** The findings that one fixer is given. */
export const Batch = z.object({ key: z.string(), findings: z.array(z.string()) })
export type Batch = z.infer<typeof Batch>

/** An edit located in its file. `findings` is empty for the edit that records the user's answers in the plan. */
export const Edit = Splice.extend({ id: z.string(), findings: z.array(z.string()) })
export type Edit = z.infer<typeof Edit>

/**
 * The edits of one fix, ready for approval. `files` holds the texts that they apply to. `redo` lists the findings whose
 * edits overlapped others, and must be fixed again.
 */
export const Proposal = z.object({ edits: z.array(Edit), files: z.array(Document), redo: z.array(z.string()) })
export type Proposal = z.infer<typeof Proposal>

const Content = z.object({ sha256: z.string(), base64: z.string() })

/** A file's content before and after a write. Null means that the file does not exist. */
export const FileChange = z.object({ path: z.string(), before: Content.nullable(), after: Content.nullable() })
export type FileChange = z.infer<typeof FileChange>

/** File changes, logged before they are made. A decision in `rulings` applies once all its `paths` are written. */
export const Write = z.object({
  purpose: z.enum(["draft", "fix", "restore", "undo"]),
  changes: z.array(FileChange),
  rulings: z.array(FindingDecision.extend({ paths: z.array(z.string()) })),
})
export type Write = z.infer<typeof Write>

/**
 * How a fix ended. `answered` means that it starts again with the user's answers, and `overtaken` that someone else
 * changed the target meanwhile.
 */
export const FixEnd = z.enum(["written", "empty", "sent-back", "answered", "discarded", "overtaken"])
export type FixEnd = z.infer<typeof FixEnd>

export const PauseReason = z.enum([
  "round-limit",
  "spend-limit",
  "usage-limit",
  "diverging",
  "growth",
  "stuck",
  "conflict",
  "changed",
])
export type PauseReason = z.infer<typeof PauseReason>

/** A draft that the author or the coder must write first. `replaces` is the hash of a plan that it may overwrite. */
export const Authoring = z.object({
  role: z.enum(["author", "coder"]),
  task: z.string(),
  replaces: z.string().nullable(),
})
export type Authoring = z.infer<typeof Authoring>

/** A change that the `auto` workflow makes to its own rules when the review does not converge. */
export const Adaptation = z.object({
  kind: z.enum(["ignore-minors", "lower-depth", "drop-adversarial", "tell-fixed", "restore"]),
  message: z.string(),
})
export type Adaptation = z.infer<typeof Adaptation>

const OwnFinding = z.object({ id: z.string(), report: Report })

/** A finding that an earlier review of the branch left open, as a new run takes it over. */
const KeptFinding = z.object({
  report: Report,
  severity: Severity,
  decision: Decision,
  note: z.string(),
  script: z.string().nullable(),
})
export type KeptFinding = z.infer<typeof KeptFinding>

function event<Type extends string, Shape extends z.ZodRawShape>(
  type: Type,
  shape: Shape,
): z.ZodObject<{ type: z.ZodLiteral<Type> } & Shape> {
  return z.object({ type: z.literal(type), ...shape })
}

/** The first event of every run log. */
export const Started = event("started", {
  id: z.string(),
  root: z.string(),
  target: TargetRef,
  settings: Settings,
  snapshot: Snapshot,
  making: Authoring.optional(), // Becomes `Run.authoring`.
  /** The repository under which the run is stored, if `root` is a worktree made for the run. */
  origin: z.string().optional(),
  kept: z.array(KeptFinding).optional(),
})
export type Started = z.infer<typeof Started>

/** Every later event of a run log. The names of events and fields are a stored format, so they never change. */
export const RunEvent = z.discriminatedUnion("type", [
  event("resumed", { settings: Settings }),
  event("round_started", {
    depth: Depth,
    depthReason: z.string(),
    seats: z.array(ReviewerSlot), // Becomes `Round.slots`.
    reminder: z.string().optional(),
  }),
  /** Someone else changed the target. `abandons` gives up a review that had not finished. */
  event("changed", {
    snapshot: Snapshot,
    rulings: z.array(FindingDecision),
    abandons: z.boolean(),
    notes: z.array(OwnFinding).optional(),
  }),
  event("checked", { reports: z.array(Report), rulings: z.array(FindingDecision) }),
  event("spent", { key: z.string(), usage: Usage }),
  event("answered", { key: z.string(), answer: Answer.omit({ findings: true }), reports: z.array(Report) }),
  event("failed", { key: z.string(), role: z.string(), failure: Failure }),
  event("halted", { message: z.string() }),
  event("retried", {}),
  event("merged", { rows: z.array(Row), dissolved: z.array(z.string()), byUser: z.boolean() }),
  event("added", OwnFinding.shape),
  event("comment_edited", OwnFinding.shape),
  event("comment_removed", { id: z.string() }),
  event("decided", { rulings: z.array(FindingDecision) }),
  event("verifying", { ids: z.array(z.string()), byUser: z.boolean() }),
  event("judged", { id: z.string(), decision: Decision, severity: Severity, demotions: z.number() }),
  /** A finding's script has run on the code with this hash. `result` is null if it could not be run. */
  event("reproduced", { script: z.string(), sha256: z.string(), result: ScriptResult.nullable() }),
  /** The result of a finding's script contradicts the finding's state. */
  event("reopened", { id: z.string(), decision: Decision }),
  event("decision_undone", {}),
  event("noted", { id: z.string(), text: z.string() }),
  event("asked", { inquiry: Inquiry }),
  event("triage", { open: z.boolean() }),
  event("minors_wanted", {}),
  event("gate_due", {}),
  event("fix_planned", { batches: z.array(Batch), repairs: z.array(z.string()) }),
  /** A question was answered. `assumed` marks an answer that an unattended run gave itself. */
  event("replied", { question: z.string(), answer: z.string(), assumed: z.boolean().optional() }),
  event("make_again", {}),
  event("redraft_asked", { maxRounds: z.number().nullable() }),
  event("adapted", { ...Adaptation.shape, rulings: z.array(FindingDecision), restoreTo: z.number().nullable() }),
  /** The user is asked whether a command may run without a sandbox. */
  event("permit_asked", { id: z.string(), role: z.string(), command: z.string() }),
  event("permit_answered", { id: z.string(), allowed: z.boolean() }),
  event("proposed", { proposal: Proposal }),
  event("approved", { edits: z.array(z.string()) }),
  event("fix_ended", { end: FixEnd, note: z.string() }),
  event("restore_asked", { round: z.number() }),
  event("writing", { write: Write }),
  event("conflicted", { paths: z.array(z.string()) }),
  event("written", { snapshot: Snapshot.nullable(), skipped: z.array(z.string()) }),
  /** The user was shown this pause, so a resume counts as the decision to continue. */
  event("paused", { reason: PauseReason }),
  event("continued", { reason: PauseReason, maxRounds: z.number().nullable(), maxCost: z.number() }),
  /** The coding agent that asked for the review has revised the target, which the next round reviews. */
  event("revised", { rulings: z.array(FindingDecision) }),
  /** `commit` is null if no commit was made, and `caveat` names the edits that were left out of it. */
  event("committed", { commit: z.string().nullable(), caveat: z.string().optional() }),
  event("caveat", { text: z.string() }),
  event("concluded", {}),
  event("signed_off", {}),
  event("ended", {}),
])
export type RunEvent = z.infer<typeof RunEvent>
export type EventOf<Type extends RunEvent["type"]> = Extract<RunEvent, { type: Type }>

/** An event with its time, in milliseconds since the epoch. */
export type Stamped<Event> = Event & { at: number }
