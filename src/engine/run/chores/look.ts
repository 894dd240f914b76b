import { CHECK, checkReport, identityOf } from "../../findings/own-reports.ts"
import { locateQuote } from "../../text/locate.ts"
import type { EventOf, RunEvent } from "../events.ts"
import { isUnresolved } from "../select.ts"
import type { Finding, Run } from "../state.ts"
import type { Workspace } from "../workspace.ts"

/** What someone else has done to the target since it was last seen. */
export async function lookForChange(run: Run, { target }: Workspace): Promise<EventOf<"changed"> | undefined> {
  const snapshot = await target.read()
  if (snapshot.sha256 === run.current.sha256) return undefined
  const isQuoteGone = ({ lead }: Finding): boolean => {
    const [before = 0, after = 0] = [run.current, snapshot].map(
      (at) => locateQuote(target.textOf(lead.path, at) ?? "", lead.quote).length,
    )
    return after < before
  }
  const decision = { state: "fixed", by: "user", reason: "you edited the quoted text" } as const
  const rulings = run.findings
    .filter((finding) => isUnresolved(finding) && !isOnlyChecked(finding) && isQuoteGone(finding))
    .map(({ id }) => ({ id, decision }))
  return { type: "changed", snapshot, rulings, abandons: false }
}

function isOnlyChecked(finding: Finding): boolean {
  return finding.reports.every((report) => report.reviewer === CHECK)
}

/** Runs the built-in checks. The event holds only what is news in this round. */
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
      .filter((finding) => isUnresolved(finding) && isOnlyChecked(finding) && !identities.has(identityOf(finding.lead)))
      .map(({ id }) => ({ id, decision })),
  }
}

/** The last look before a pass: the repository may have moved while the reviewers read. */
export async function conclude(run: Run, workspace: Workspace): Promise<RunEvent> {
  const checked = await check(run, workspace)
  if (checked.reports.length + checked.rulings.length > 0) return checked
  return (await lookForChange(run, workspace)) ?? { type: "concluded" }
}
