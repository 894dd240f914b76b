import { isAbsolute } from "node:path"
import { version } from "../../package.json"
import { sha256 } from "../engine/base/text/hash.ts"
import { oneLine, printable } from "../engine/base/text/printable.ts"
import { EXIT_CODES } from "../engine/rules/outcome.ts"
import type { Severity } from "../engine/schema/severity.ts"
import { isStillOpen } from "./finding-blocks.ts"
import type { ReportedFinding, ReviewReport } from "./shape.ts"

const SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"

/** Renders the findings that are still open as SARIF 2.1.0. */
export function sarifOf(report: ReviewReport): object {
  const { status, reason, target, caveats, run } = report
  const findings = report.findings.filter(isStillOpen)
  const rules = [...new Map(findings.map(ruleOf).map((rule) => [rule.id, rule])).values()]
  // An unfinished review is marked as unsuccessful, so that its lack of results is not read as a pass.
  const isWhole = EXIT_CODES[status] <= EXIT_CODES.blocked
  const omitted = target.kind === "diff" ? target.omitted : []
  const notice = (level: string, text: string): object => ({ level, message: { text: sarifText(text) } })
  const toolExecutionNotifications = [
    ...(isWhole ? [] : [notice("error", reason)]),
    ...caveats.map((caveat) => notice("warning", caveat)),
    ...omitted.map(({ path, why }) => notice("note", `${path} was not reviewed: ${why}`)),
  ]
  const home = target.kind === "diff" ? target.files[0] : target.path
  const mayPlace = (path: string): boolean =>
    path !== "" && path !== "." && (target.kind === "plan" || !isAbsolute(path))
  return {
    $schema: SCHEMA,
    version: "2.1.0",
    runs: [
      {
        tool: { driver: { name: "review-tui", semanticVersion: version, rules } },
        invocations: [{ executionSuccessful: isWhole, exitCode: EXIT_CODES[status], toolExecutionNotifications }],
        results: resultsOf(
          findings.map((one) => (mayPlace(one.path) ? one : { ...one, path: home ?? ".", line: null })),
        ),
        properties: { status, reason, run },
      },
    ],
  }
}

const LEVELS: Record<Severity, string> = { blocker: "error", major: "error", minor: "warning", nit: "note" }

/** A finding's SARIF rule: its built-in check, or else its reviewer, since a model's categories vary between runs. */
function ruleOf({ rule, reports }: ReportedFinding): { id: string; shortDescription: { text: string } } {
  const reviewer = reports[0]?.reviewer ?? "review"
  const text = rule ? `The built-in check ${rule}` : `A finding of the ${reviewer} reviewer`
  return { id: rule ?? reviewer, shortDescription: { text } }
}

/** Escapes a text for a SARIF message, where `[text](target)` makes a link and braces make a placeholder. */
function sarifText(text: string): string {
  const plain = printable(text)
  const unlinked = plain.includes("](") ? plain.replace(/[[\]]/g, "\\$&") : plain
  return unlinked.replace(/[{}]/g, "$&$&").toWellFormed()
}

function resultsOf(findings: readonly ReportedFinding[]): object[] {
  const seen = new Map<string, number>()
  return findings.map((finding) => {
    const { id, severity, state, blocking, outside_diff, path, line, quote, subject, title } = finding
    // The fingerprint prefers the quoted text, which is more stable between runs than a line or a model's wording.
    const identity = sha256(JSON.stringify([path, finding.rule, oneLine(subject ?? (quote || title))])).slice(0, 32)
    seen.set(identity, (seen.get(identity) ?? 0) + 1)
    const fingerprint = `${identity}:${seen.get(identity)}`
    return {
      ruleId: ruleOf(finding).id,
      level: LEVELS[severity],
      message: { text: sarifText(resultMessage(finding)) },
      locations: [{ physicalLocation: { artifactLocation: locationOf(path), region: { startLine: line ?? 1 } } }],
      // GitHub's code scanning reads no fingerprint but `primaryLocationLineHash`.
      partialFingerprints: { "reviewTui/v1": fingerprint, primaryLocationLineHash: fingerprint },
      properties: { id, severity, state, blocking, outside_diff, basis: finding.basis, assumes: finding.assumes },
    }
  })
}

function resultMessage({ title, problem, scenario, fix, assumes }: ReportedFinding): string {
  const unchecked = assumes.map((fact) => `Assumed, and not checked: ${fact}`)
  return (
    [...new Set([title, problem, scenario, ...unchecked, fix && `Fix: ${fix}`])].filter(Boolean).join("\n\n") ||
    "A finding"
  )
}

function locationOf(path: string): object {
  const uri = path.toWellFormed().split("/").map(encodeURIComponent).join("/")
  return isAbsolute(path) ? { uri: `file://${uri}` } : { uri, uriBaseId: "%SRCROOT%" }
}
