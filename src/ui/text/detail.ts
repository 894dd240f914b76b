import { count, oneLine } from "../../engine/base/text/printable.ts"
import type { Evidence, Report } from "../../engine/schema/findings.ts"
import type { Finding, Run } from "../../engine/schema/state.ts"
import { describeSimilar, similarTo } from "../../engine/state/similar.ts"
import { decisionLabel, MARKS, reasonOf } from "./decision.ts"
import { clip, hangingIndent, joinWithDots, paragraph, sections, wrap } from "./layout.ts"
import { accent, bad, bold, dim, good, severityCell, severityLabel } from "./style.ts"

const LABEL_WIDTH = 9

/** Returns the detail pane's text for a finding, with the most important parts first. */
export function detailLines(run: Run, finding: Finding, width: number): string[] {
  const others = finding.reports.filter((report) => report.id !== finding.lead.id)
  return sections(
    [...paragraph(finding.lead.title, width, bold), ...problemLines(finding.lead, width)],
    decisionLines(run, finding, width),
    supportLines(finding.lead, width),
    others.length > 0 ? [dim(`── ${count(others.length, "more report")} of the same ──`)] : [],
    ...others.map((report) => [
      joinWithDots([accent(oneLine(report.reviewer)), severityLabel(report.severity), dim(`round ${report.round}`)]),
      ...paragraph(report.title, width, bold),
      ...problemLines(report, width),
      ...supportLines(report, width),
    ]),
  )
}

function label(name: string): string {
  return accent(name.padEnd(LABEL_WIDTH))
}

function problemLines({ title, problem }: Report, width: number): string[] {
  return problem === title ? [] : paragraph(problem, width)
}

function decisionLines(run: Run, finding: Finding, width: number): string[] {
  const verdict = finding.verification?.verdict
  const { by } = finding.decision
  const why = reasonOf(finding)
  const decision = decisionLabel(run, finding) + (why && `: ${why}`)
  const marks = MARKS.filter((mark) => mark.applies(finding))
  return [
    ...wrap(decision, width - LABEL_WIDTH).map((row, at) => label(at === 0 ? "Decision" : "") + row),
    ...(verdict && by !== "verifier"
      ? hangingIndent(label("Verifier"), `${verdict.verdict}: ${verdict.reason}`, width)
      : []),
    ...(verdict?.evidence ?? []).flatMap((piece) => evidenceLines(`${label("")}${dim("·")} `, piece, width)),
    ...marks.flatMap(({ sign, meaning, style }) => hangingIndent(`${label("")}${style(sign)} `, meaning, width)),
    ...hangingIndent(label("Similar"), describeSimilar(similarTo(run, finding)), width),
    ...hangingIndent(label("Note"), finding.note, width),
  ]
}

function supportLines(report: Report, width: number): string[] {
  const isLost = report.quoteStanding === "broken"
  return [
    ...(report.scenario === report.problem ? [] : hangingIndent(label("Scenario"), report.scenario, width)),
    ...hangingIndent(label("Fix"), report.fix, width),
    ...hangingIndent(label("Effort"), report.effort ?? "", width),
    ...(isLost ? hangingIndent(`${label("Quote")}${bad("✗")} `, `not found: ${report.quote}`, width) : []),
    ...report.evidence.flatMap((piece, at) => {
      const lead = `${label(at === 0 ? "Evidence" : "")}${piece.holds ? good("✓") : bad("✗")} `
      const hasLine = piece.line === null || /:\d+(-\d+)?$/.test(piece.source)
      return evidenceLines(lead, { ...piece, source: hasLine ? piece.source : `${piece.source}:${piece.line}` }, width)
    }),
  ]
}

function evidenceLines(lead: string, { source, quote }: Evidence, width: number): string[] {
  return [...hangingIndent(lead, source, width), ...hangingIndent(" ".repeat(Bun.stringWidth(lead)), quote, width, dim)]
}

/** Summarises a finding in one line, for the lists on the pause and result screens. */
export function summaryLine({ id, severity, lead }: Finding, width: number): string {
  const about = `${severityCell(severity)} ${oneLine(lead.title)}  ${dim(oneLine(lead.reviewer))}`
  return clip(`  ${dim(id.padEnd(3))} ${about}`, width)
}
