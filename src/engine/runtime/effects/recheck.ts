import type { Workspace } from "../../agents/workspace.ts"
import { isQuoteGone } from "../../findings/evidence.ts"
import { notesIn } from "../../findings/notes.ts"
import type { EventOf, Row, RunEvent } from "../../schema/events.ts"
import type { Report } from "../../schema/findings.ts"
import { CHECK, checkReport, identityOf, isFromAgent } from "../../schema/own-reports.ts"
import type { Finding, Run } from "../../schema/state.ts"
import type { Snapshot, Target } from "../../schema/target.ts"
import { isSameVersion, isUnresolved, lastRound, workflowOf } from "../../state/select.ts"

const EDITED_BY_USER = { state: "fixed", by: "user", reason: "you edited the quoted text" } as const

/** Reads the target again, and gives a `changed` event if someone else has edited it since the last snapshot. */
export async function detectChange(run: Run, { target }: Workspace): Promise<EventOf<"changed"> | undefined> {
  if (run.authoring) return undefined
  const snapshot = await target.read()
  if (isSameVersion(snapshot, run.current)) return undefined
  const rulings = run.findings
    .filter((finding) => isUnresolved(finding) && !isOnlyFromChecks(finding))
    .filter((finding) => wasEditedAway(finding.lead, run.current, snapshot, target))
    .map(({ id }) => ({ id, decision: EDITED_BY_USER }))
  const notes = workflowOf(run).userEditsBlock && lastRound(run) ? notesIn(run, snapshot) : undefined
  return { type: "changed", snapshot, rulings, abandons: false, notes }
}

function wasEditedAway(report: Report, before: Snapshot, after: Snapshot, target: Target): boolean {
  return isQuoteGone(report, target.textOf(report.path, before) ?? "", target.textOf(report.path, after) ?? "")
}

/** Marks new findings as fixed if the user rewrote their quoted text while the reviewer was still reading. */
export function withoutOutdated(run: Run, merged: EventOf<"merged">, target: Target): EventOf<"merged"> {
  const reviewed = lastRound(run)?.snapshot
  if (!reviewed || reviewed.sha256 === run.current.sha256) return merged
  const outdated = new Set(
    run.unmerged
      .filter((report) => isFromAgent(report) && wasEditedAway(report, reviewed, run.current, target))
      .map(({ id }) => id),
  )
  const isLive = ({ decision }: Row): boolean => decision?.state === "open" || decision?.state === "accepted"
  const rows = merged.rows.map((row) =>
    isLive(row) && outdated.has(row.lead) ? { ...row, decision: EDITED_BY_USER } : row,
  )
  return { ...merged, rows }
}

function isOnlyFromChecks(finding: Finding): boolean {
  return finding.reports.every((report) => report.reviewer === CHECK)
}

/** Runs the built-in checks. The event holds the new or changed reports, and closes the findings that are gone. */
export async function check(run: Run, { target }: Workspace): Promise<EventOf<"checked">> {
  const found = (await target.check(run.current)).map((finding) => checkReport(finding, run.rounds.length))
  const reports = [...Map.groupBy(found, (report) => report.id).values()].flatMap((same) => same.slice(0, 1))
  const standing = run.findings.filter(({ decision }) => !(decision.state === "fixed" && decision.by === "engine"))
  const filed = new Map(standing.flatMap((finding) => finding.reports).map((report) => [report.id, report]))
  const identities = new Set(reports.map(identityOf))
  const decision = { state: "fixed", by: "engine", reason: "the check no longer finds it" } as const
  return {
    type: "checked",
    reports: reports.filter((report) => !Bun.deepEquals(filed.get(report.id), report)),
    rulings: run.findings
      .filter(
        (finding) => isUnresolved(finding) && isOnlyFromChecks(finding) && !identities.has(identityOf(finding.lead)),
      )
      .map(({ id }) => ({ id, decision })),
  }
}

/**
 * Runs the built-in checks again before a fix, so that no fixer is paid for a defect that the user has removed, for
 * example by creating a missing file.
 */
export async function recheckBeforeFix(run: Run, workspace: Workspace): Promise<RunEvent | undefined> {
  if (!run.findings.some((finding) => isUnresolved(finding) && isOnlyFromChecks(finding))) return undefined
  const checked = await check(run, workspace)
  return checked.rulings.length > 0 ? checked : undefined
}

/** Ends the run, unless the checks or the target have changed while the reviewers were reading. */
export async function conclude(run: Run, workspace: Workspace): Promise<RunEvent> {
  const checked = await check(run, workspace)
  if (checked.reports.length + checked.rulings.length > 0) return checked
  return (await detectChange(run, workspace)) ?? { type: "concluded" }
}
