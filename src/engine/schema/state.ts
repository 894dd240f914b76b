import type { Answer, Failure, Usage } from "./answer.ts"
import type {
  Adaptation,
  Authoring,
  Batch,
  EventOf,
  FixEnd,
  PauseReason,
  Proposal,
  ReviewerSlot,
  Write,
} from "./events.ts"
import type { Decision, Report, Similar, Verdict } from "./findings.ts"
import type { Inquiry } from "./inquiry.ts"
import type { Settings } from "./settings.ts"
import type { Severity } from "./severity.ts"
import type { Depth, Snapshot, TargetRef } from "./target.ts"

/** One problem, shown as one row of the findings table. It holds every report that was merged into it. */
export interface Finding {
  id: string
  severity: Severity
  /** The report whose wording and location the row shows. */
  lead: Report
  reports: Report[]
  decision: Decision
  /** The number of the round in which `decision` was made. */
  decidedIn: number
  /** Whether its reports stay together. A later merge may add to a pinned finding, but never regroups it. */
  pinned: boolean
  /** Whether it was ever reported again after a fix. */
  returned: boolean
  /** Whether it was reported again after a fix, and has not been decided since. */
  hasUndecidedReturn: boolean
  /** How many severity levels it has dropped by decay (see `Workflow.decays`). */
  demotions: number
  /** The verifier's call, if one was asked for. `verdict` is null until its answer has been applied. */
  verification: { key: string; byUser: boolean; verdict: Verdict | null } | null
  /** The id of the rejection from an earlier run that it repeats. */
  remembered: string | null
  similar: Similar | null
  /** Its reproduction: a script that fails for as long as the defect stands. */
  script: string | null
  /** The hashes of the code on which the script still failed after a fix. */
  reopenedOn: string[]
  note: string
}

/** One attempt at fixing. `end` is null while it is under way. */
export interface Fix {
  batches: Batch[]
  /** The findings that a built-in check's own edit fixes, so that they need no fixer. */
  repairs: string[]
  proposal: Proposal | null
  approved: string[] | null
  end: FixEnd | null
  /** The findings that go back to a fixer, because their scripts still failed after this fix was written. */
  uncured: string[]
  /** What the user said when sending the fix back. */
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
  /** A caveat for the user, such as that the plan does not say how success is checked. */
  reminder: string | null
  /** The hash of the snapshot on which the built-in checks last ran. */
  checkedSha256: string | null
  triage: "none" | "open" | "closed"
  /** The run has written to a file since this round's review. */
  owesReview: boolean
  /** Its review never finished, so it does not count against the limit. */
  abandoned: boolean
  /** The reviewers were clean on the text that is on disk, so the gate may run. */
  gateIsDue: boolean
  fixes: Fix[]
  /** How many fixes the round had when the user asked for its minor findings to be fixed. Null if they did not ask. */
  minorsWantedAt: number | null
  /** The pauses that this round no longer stops for. */
  waived: PauseReason[]
  costUsd: number
}

interface AnsweredQuestion {
  question: string
  answer: string
  assumed: boolean
  /** The keys of the calls that were waiting for this answer. */
  awaitedBy: string[]
  /** The round whose fix recorded the answer in the plan's Decisions section. */
  recordedIn: number | null
}

/** The whole state of a run. `reduce` builds it from the events of the run's log. */
export interface Run {
  id: string
  root: string
  /** The repository under which the run is stored. It is `root`, unless that is a worktree made for the run. */
  origin: string
  target: TargetRef
  settings: Settings
  /** The task given to the author or the coder. It is empty if the user brought the target. */
  task: string
  /** Who wrote the first version, if not the user. */
  authoredBy: Authoring["role"] | null
  /** The draft that the author or the coder has yet to write, if any. */
  authoring: Authoring | null
  authoringAttempt: number
  adaptations: (Adaptation & { round: number })[]
  /** Commands that wait for the user's permission, oldest first. */
  permits: { id: string; role: string; command: string }[]
  /** The target as last seen, which may be newer than the last review. */
  current: Snapshot
  rounds: Round[]
  findings: Finding[]
  /** The highest number given to a finding so far. */
  lastId: number
  /** Reports that wait for the merge. */
  unmerged: Report[]
  /** The answers of finished calls, by call key. */
  answers: Record<string, Omit<Answer, "findings">>
  /** Every run of a reproduction, the oldest first. */
  scriptRuns: Omit<EventOf<"reproduced">, "type">[]
  failures: Record<string, Failure & { role: string }>
  /** How many times in a row the target changed with no work done in between, and which files changed last. */
  externalChanges: { changes: number; paths: string[] }
  /** The error of an effect that failed. The run stops until it is retried. */
  halted: string | null
  /** The undo stack. Each item holds the findings' decisions from before one action of the user's. */
  undoable: Pick<Finding, "id" | "decision" | "decidedIn">[][]
  replies: AnsweredQuestion[]
  /** The user's questions to the explainer, oldest first. */
  inquiries: Inquiry[]
  /** The round whose text is about to be restored. */
  restoreTo: number | null
  /** A write that was logged and is not yet known to be on disk. */
  writing: (Write & { conflicts: string[]; overruled: boolean }) | null
  /** Finished writes that have not been undone. */
  writes: (Write & { round: number; awaitsCommit: boolean })[]
  /** The commits that the run has made. An undo removes them neither from git's history nor from this list. */
  commits: string[]
  /** Warnings that go with the result, such as that a tool was missing. */
  caveats: string[]
  /** How much of the fixes' growth the user has agreed to, in bytes. */
  growthWaived: number
  /** The pause that the user was last shown and has not answered. */
  shownPause: PauseReason | null
  /** Whether the run finished by itself: a last check found the reviewed text on disk, and no new finding. */
  concluded: boolean
  signedOff: boolean
  /** Whether the user ended the run. */
  ended: boolean
  usage: Usage
  /** The part of the cost whose price is known. */
  spentUsd: number
  startedAt: number
  updatedAt: number
  /** How long the run has been open, not counting the time between sessions. */
  elapsedMs: number
}
