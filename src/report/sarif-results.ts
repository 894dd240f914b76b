import { isAbsolute } from "node:path"
import { sha256 } from "../engine/base/text/hash.ts"
import { oneLine, printable } from "../engine/base/text/printable.ts"
import type { Severity } from "../engine/schema/severity.ts"
import type { ReportedFinding } from "./shape.ts"

const LEVELS: Record<Severity, string> = { blocker: "error", major: "error", minor: "warning", nit: "note" }

/** A built-in check is its own rule. A reviewer's findings share one, since its labels vary from run to run. */
export function ruleOf({ rule, reports }: ReportedFinding): { id: string; shortDescription: { text: string } } {
  const reviewer = reports[0]?.reviewer ?? "review"
  const text = rule ? `The built-in check ${rule}` : `A finding of the ${reviewer} reviewer`
  return { id: rule ?? reviewer, shortDescription: { text } }
}

/** In a SARIF message, `[text](target)` makes a link and braces a placeholder. */
export function sarifText(text: string): string {
  const plain = printable(text)
  const unlinked = plain.includes("](") ? plain.replace(/[[\]]/g, "\\$&") : plain
  return unlinked.replace(/[{}]/g, "$&$&").toWellFormed()
}

export function resultsOf(findings: readonly ReportedFinding[]): object[] {
  const seen = new Map<string, number>()
  return findings.map((finding) => {
    const { id, severity, state, blocking, outside_diff, path, line, quote, subject, title } = finding
    // Neither the line nor a model's wording holds from one run to the next; the quoted text mostly does.
    const identity = sha256(JSON.stringify([path, finding.rule, oneLine(subject ?? (quote || title))])).slice(0, 32)
    seen.set(identity, (seen.get(identity) ?? 0) + 1)
    return {
      ruleId: ruleOf(finding).id,
      level: LEVELS[severity],
      message: { text: sarifText(messageOf(finding)) },
      locations: [{ physicalLocation: { artifactLocation: locationOf(path), region: { startLine: line ?? 1 } } }],
      partialFingerprints: { "reviewTui/v1": `${identity}:${seen.get(identity)}` },
      properties: { id, severity, state, blocking, outside_diff },
    }
  })
}

function messageOf({ title, problem, scenario, fix }: ReportedFinding): string {
  return [...new Set([title, problem, scenario, fix && `Fix: ${fix}`])].filter(Boolean).join("\n\n") || "A finding"
}

function locationOf(path: string): object {
  const uri = path.toWellFormed().split("/").map(encodeURIComponent).join("/")
  return isAbsolute(path) ? { uri: `file://${uri}` } : { uri, uriBaseId: "%SRCROOT%" }
}
