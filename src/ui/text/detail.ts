import { count, oneLine } from "../../engine/base/text/printable.ts"
import type { Evidence, Report } from "../../engine/schema/findings.ts"
import type { Finding, Run } from "../../engine/schema/state.ts"
import { describeSimilar, similarTo } from "../../engine/state/similar.ts"
import { decisionWithReason, MARKS } from "./decision.ts"
import { field, fieldLabel, LABEL_WIDTH } from "./field.ts"
import { clip, hangingIndent, joinWithDots, paragraph, sections, wrap } from "./layout.ts"
import { basisLines, codeLines, reproductionLines } from "./proof.ts"
import { accent, bad, bold, dim, good, plain, severityCell, severityLabel } from "./style.ts"

/** Returns the detail pane's text for a finding, with the most important parts first. */
export function detailLines(run: Run, finding: Finding, width: number, isUnfolded = false): string[] {
  const others = finding.reports.filter((report) => report.id !== finding.lead.id)
  return sections(
    [...paragraph(finding.lead.title, width, bold), ...problemLines(finding.lead, width)],
    [...decisionLines(run, finding, width, isUnfolded), ...basisLines(run, finding, width)],
    supportLines(finding.lead, width, isUnfolded),
    reproductionLines(run, finding, width, isUnfolded),
    others.length > 0 ? [dim(`── ${count(others.length, "more report")} of the same defect ──`)] : [],
    ...others.map((report) => [
      joinWithDots([accent(oneLine(report.reviewer)), severityLabel(report.severity), dim(`round ${report.round}`)]),
      ...paragraph(report.title, width, bold),
      ...problemLines(report, width),
      ...supportLines(report, width, isUnfolded),
    ]),
  )
}

function problemLines({ title, problem }: Report, width: number): string[] {
  return problem === title ? [] : paragraph(problem, width)
}

function decisionLines(run: Run, finding: Finding, width: number, isUnfolded: boolean): string[] {
  const verdict = finding.verification?.verdict
  const { state, by } = finding.decision
  const decision = decisionWithReason(run, finding, plain)
  const marks = MARKS.filter((mark) => mark.applies(finding))
  return [
    ...wrap(decision, width - LABEL_WIDTH).map((row, at) => fieldLabel(at === 0 ? "Decision" : "") + row),
    ...(verdict && by !== "verifier" ? field("Verifier", `${verdict.verdict}: ${verdict.reason}`, width) : []),
    ...(verdict?.evidence ?? []).flatMap((piece) =>
      evidenceLines(
        `${fieldLabel("")}${piece.holds === undefined ? dim("·") : holdsMark(piece.holds)} `,
        piece,
        width,
        isUnfolded,
      ),
    ),
    ...marks.flatMap(({ sign, meaning, style }) => hangingIndent(`${fieldLabel("")}${style(sign)} `, meaning, width)),
    ...field("Similar", describeSimilar(similarTo(run, finding)), width),
    ...field("Note", state === "rejected" && by === "user" ? "" : finding.note, width),
  ]
}

function supportLines(report: Report, width: number, isUnfolded: boolean): string[] {
  const isLost = report.quoteStanding === "broken"
  return [
    ...(report.scenario === report.problem ? [] : field("Scenario", report.scenario, width)),
    ...field("Impact", report.impact ?? "", width),
    ...field("Fix", report.fix, width),
    ...field("Effort", report.effort ?? "", width),
    ...(isLost ? hangingIndent(`${fieldLabel("Quote")}${bad("✗")} `, `not found: ${report.quote}`, width) : []),
    ...report.evidence.flatMap((piece, at) => {
      const lead = `${fieldLabel(at === 0 ? "Evidence" : "")}${holdsMark(piece.holds)} `
      const hasLine = piece.line === null || /:\d+(-\d+)?$/.test(piece.source)
      return evidenceLines(
        lead,
        { ...piece, source: hasLine ? piece.source : `${piece.source}:${piece.line}` },
        width,
        isUnfolded,
      )
    }),
  ]
}

function holdsMark(holds: boolean): string {
  return holds ? good("✓") : bad("✗")
}

function evidenceLines(lead: string, { kind, source, quote }: Evidence, width: number, isUnfolded: boolean): string[] {
  const indent = " ".repeat(Bun.stringWidth(lead))
  if (kind !== "command") return [...hangingIndent(lead, source, width), ...hangingIndent(indent, quote, width, dim)]
  return [
    ...codeLines(lead, `$ ${source.trim()}`, width, isUnfolded),
    ...codeLines(indent, quote, width, isUnfolded, dim),
  ]
}

/** Summarises a finding in one line, for the lists on the pause and result screens. */
export function summaryLine({ id, severity, lead }: Finding, width: number): string {
  const about = `${severityCell(severity)} ${oneLine(lead.title)}  ${dim(oneLine(lead.reviewer))}`
  return clip(`  ${dim(id.padEnd(3))} ${about}`, width)
}
