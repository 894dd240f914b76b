import type { Answer, Failure, Usage } from "./answer.ts"
import type { Adaptation, Authoring, Batch, FixEnd, PauseReason, Proposal, ReviewerSlot, Write } from "./events.ts"
import type { Decision, Report, Verdict } from "./findings.ts"
import type { Settings } from "./settings.ts"
import type { Severity } from "./severity.ts"
import type { Depth, Snapshot, TargetRef } from "./target.ts"

/** One row of the table. */
export interface Finding {
  id: string
  severity: Severity
  /** The report whose words and place the row shows. */
  lead: Report
  reports: Report[]
  decision: Decision
  decidedIn: number
  /** A later merge may add to it, but never regroups it. */
  pinned: boolean
  /** It came back after a fix. */
  returned: boolean
  /** It has come back, and no one has weighed it since. */
  hasUndecidedReturn: boolean
  /** How many levels it has dropped by decay. */
  demotions: number
  /** `verdict` is null until the verifier's answer has been weighed. */
  verification: { key: string; byUser: boolean; verdict: Verdict | null } | null
  /** The id of the rejection from an earlier run that it repeats. */
  remembered: string | null
  note: string
}

/** One attempt at fixing. `end` is null while it is under way. */
export interface Fix {
  batches: Batch[]
  /** Findings that bring their own edit, and need no fixer. */
  repairs: string[]
  proposal: Proposal | null
  approved: string[] | null
  end: FixEnd | null
  /** What the user said on sending it back. */
  note: string
}

export interface Round {
  number: number
  /** What its reviewers saw. */
  snapshot: Snapshot
  depth: Depth
  depthReason: string
  slots: ReviewerSlot[]
  /** The blocking findings that earlier rounds left open. */
  carried: string[]
  reminder: string | null
  checkedSha256: string | null
  triage: "none" | "open" | "closed"
  /** The run has written to a file since this round's review. */
  owesReview: boolean
  /** Its review never finished, so it does not count against the limit. */
  abandoned: boolean
  /** The reviewers were clean on the text that is on disk, so the gate may run. */
  gateIsDue: boolean
  fixes: Fix[]
  waived: PauseReason[]
  costUsd: number
}

export interface AnsweredQuestion {
  question: string
  answer: string
  assumed: boolean
  /** The keys of the calls that were waiting for it. */
  awaitedBy: string[]
  /** The round whose fix put it under the plan's Decisions. */
  recordedIn: number | null
}

export interface Run {
  id: string
  root: string
  /** The repository that keeps the run: `root`, unless that is a worktree made for it. */
  origin: string
  target: TargetRef
  settings: Settings
  /** What the plan was drafted for; empty for one that the user brought. */
  task: string
  /** Who wrote the first version, if not the user. */
  authoredBy: Authoring["role"] | null
  /** Null unless the author or the coder has yet to write. */
  authoring: Authoring | null
  authoringAttempt: number
  adaptations: (Adaptation & { round: number })[]
  /** Commands that wait for the user's leave, the oldest first. */
  permits: { id: string; role: string; command: string }[]
  /** The target as last seen, which may be newer than the last review. */
  current: Snapshot
  rounds: Round[]
  findings: Finding[]
  /** The highest number given to a finding so far. */
  lastId: number
  /** Reports that wait for the merge. */
  unmerged: Report[]
  answers: Record<string, Omit<Answer, "findings">>
  failures: Record<string, Failure & { role: string }>
  /** How often the target has changed with no work done in between, and which files did last. */
  externalChanges: { changes: number; paths: string[] }
  /** Why a step of the engine's own failed. */
  halted: string | null
  /** For each of the user's decisions that can be taken back, how its rows stood before. */
  undoable: Pick<Finding, "id" | "decision" | "decidedIn">[][]
  replies: AnsweredQuestion[]
  restoreTo: number | null
  /** A write that was logged and is not yet known to be on disk. */
  writing: (Write & { conflicts: string[]; overruled: boolean }) | null
  /** Finished writes that have not been undone. */
  writes: (Write & { round: number; awaitsCommit: boolean })[]
  /** The commits that the run has made. An undo leaves them in history, and here. */
  commits: string[]
  /** What limits the worth of the result, such as a tool that was missing. */
  caveats: string[]
  /** How much of the fixes' growth the user has agreed to, in bytes. */
  growthWaived: number
  shownPause: PauseReason | null
  /** The last look at the disk found the reviewed text and nothing new. */
  concluded: boolean
  signedOff: boolean
  ended: boolean
  usage: Usage
  /** The part of the cost whose price is known. */
  spentUsd: number
  startedAt: number
  updatedAt: number
  /** Time between sessions is left out. */
  elapsedMs: number
}
