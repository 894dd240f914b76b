import { printable } from "../../engine/base/text/printable.ts"
import type { Finding } from "../../engine/schema/state.ts"
import { assumptionsOf } from "../../engine/state/proof.ts"

/** Writes a finding as unwrapped plain text, for pasting into an issue or a coding agent. */
export function copiedFinding(finding: Finding): string {
  const { id, severity, lead, script, note } = finding
  const { title, path, line, quote, problem, scenario, fix, evidence } = lead
  const fields = [
    ["Place", line === null ? path : `${path}:${line}`],
    ["Quote", quote],
    ["Problem", problem === title ? "" : problem],
    ["Scenario", scenario === problem ? "" : scenario],
    ...evidence.map(({ source, quote }) => ["Evidence", [source, quote].filter(Boolean).join(": ")]),
    ...assumptionsOf(finding).map((fact) => ["Assumes", fact]),
    ["Reproduction", script && `\n${script}`],
    ["Fix", fix],
    ["Note", note],
  ]
  const lines = fields.flatMap(([name, text]) => (text?.trim() ? [`${name}: ${text}`] : []))
  return [`${id} (${severity}): ${title}`, ...lines].join("\n").split("\t").map(printable).join("\t")
}
