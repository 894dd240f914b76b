import { changeHashes, WHY_UNCHANGED } from "../diff/unchanged.ts"
import { checkClaim } from "../findings/evidence.ts"
import type { Texts } from "../repo/texts.ts"
import { isFinishedReview } from "../rules/unfinished-reviews.ts"
import { NO_DIFF } from "../schema/diff.ts"
import type { KeptFinding } from "../schema/events.ts"
import type { Decision } from "../schema/findings.ts"
import type { Finding, Run } from "../schema/state.ts"
import { type DiffRef, type Snapshot, targetName } from "../schema/target.ts"
import { isUnresolved } from "../state/select.ts"
import { listRuns } from "../storage/run-index.ts"
import { readRun } from "../storage/runs.ts"
import type { Store } from "../storage/store.ts"

/** What a branch's earlier reviews have settled, and what they left open. */
export interface EarlierReviews {
  /** The runs that were consulted, newest first. */
  runs: Run[]
  /** The hash of each file's change as it was last reviewed. */
  reviewed: Record<string, string>
  findings: { runId: string; finding: Finding }[]
}

/**
 * Reads a branch's reviews, back to the newest finished one that left out no more than this one will. Each file's open
 * findings come from the last run that reviewed it, and from any unfinished run since.
 */
export function earlierReviews(store: Store, ref: DiffRef): EarlierReviews {
  const runs: Run[] = []
  const findings: EarlierReviews["findings"] = []
  const reviewed = new Map<string, string>()
  for (const listed of listRuns(store)) {
    if ("damage" in listed) continue
    if (targetName(listed.target) !== targetName(ref)) continue
    const run = readRun(store, listed.id)
    const { id, target } = run
    if (target.kind !== "diff" || target.staged) continue
    const round = run.rounds.findLast((one) => isFinishedReview(run, one))
    runs.push(run)
    for (const finding of run.findings) {
      // A fix that no reviewer has seen may not have worked, or may have been taken back.
      const isUnproven = finding.decision.state === "fixed" && finding.decidedIn >= (round?.number ?? 1)
      if ((isUnresolved(finding) || isUnproven) && !reviewed.has(finding.lead.path))
        findings.push({ runId: id, finding })
    }
    if (!round) continue
    for (const [path, hash] of coveredBy(round.snapshot, target)) if (!reviewed.has(path)) reviewed.set(path, hash)
    if (target.since || !target.filter || Bun.deepEquals(target.filter, ref.filter)) break
  }
  // An unfinished run may itself have kept the findings of the run before it.
  const byReport = Map.groupBy(findings, ({ finding: { lead } }) =>
    JSON.stringify([lead.path, lead.title, lead.problem]),
  )
  return {
    runs,
    reviewed: Object.fromEntries(reviewed),
    findings: [...byReport.values()].flatMap((same) => same.slice(0, 1)),
  }
}

/** Gives the hashes of the files that a snapshot shows, and of those that it leaves out as already reviewed. */
export function coveredBy({ diff = NO_DIFF, documents }: Snapshot, { since }: DiffRef): Map<string, string> {
  const covered = changeHashes(diff.files, documents)
  for (const { path, why } of diff.omitted) if (why === WHY_UNCHANGED) covered.set(path, since?.reviewed[path] ?? "")
  return covered
}

/**
 * Brings the earlier open findings into a new run. One whose files are unchanged keeps its decision. One whose quoted
 * text is gone counts as fixed, since its file is reviewed again. Any other is open, so the verifier looks at it anew.
 */
export function keptFindings(earlier: EarlierReviews, ref: DiffRef, snapshot: Snapshot, texts: Texts): KeptFinding[] {
  const now = coveredBy(snapshot, ref)
  const before = new Map(Object.entries(earlier.reviewed))
  const hasChanged = (path: string): boolean => now.get(path) !== before.get(path)
  return earlier.findings.map(({ runId, finding }, at) => {
    const { lead, severity, note, script } = finding
    const { line, quoteStanding } = checkClaim(lead, { texts, observed: [], fixedLines: new Map() })
    const isLeftOut = snapshot.diff?.omitted.some(({ path }) => path === lead.path)
    const isGone = lead.quoteStanding === "holds" && quoteStanding === "broken" && !isLeftOut
    const isStale = !isUnresolved(finding) || [lead.path, ...lead.evidence.map(({ source }) => source)].some(hasChanged)
    const decision: Decision = isGone
      ? { state: "fixed", by: "engine", reason: `the text that run ${runId} quoted is gone` }
      : isStale
        ? { state: "open", by: "engine", reason: `kept from run ${runId}, but its code has changed since` }
        : { ...finding.decision, reason: `${finding.decision.reason.replace(KEPT, "")} (kept from run ${runId})` }
    const report = { ...lead, id: `r1/kept#${at + 1}`, round: 1, line, inLastFix: false }
    return { report, severity, decision, note, script: isGone ? null : script }
  })
}

const KEPT = / \(kept from run \w+\)$/
