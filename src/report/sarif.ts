import { isAbsolute } from "node:path"
import { version } from "../../package.json"
import { EXIT_CODES } from "../engine/rules/outcome.ts"
import { resultsOf, ruleOf, sarifText } from "./sarif-results.ts"
import type { ReviewReport } from "./shape.ts"

const SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"

/** The findings that are still open, as SARIF 2.1.0. */
export function sarifOf(report: ReviewReport): object {
  const { status, reason, target, caveats, run } = report
  const findings = report.findings.filter(({ state }) => state === "open" || state === "accepted")
  const rules = [...new Map(findings.map(ruleOf).map((rule) => [rule.id, rule])).values()]
  // No results from a review that did not finish must not read as a clean bill.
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
