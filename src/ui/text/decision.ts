import { oneLine } from "../../engine/base/text/printable.ts"
import type { Decision } from "../../engine/schema/findings.ts"
import type { Finding, Run } from "../../engine/schema/state.ts"
import { evidenceStatus, isBlocking, isVerifying, lacksProof } from "../../engine/state/select.ts"
import { accent, bad, bold, dim, good, plain, type Style, special, warning } from "./style.ts"

const STYLES: Record<Decision["state"], Style> = {
  open: plain,
  accepted: good,
  rejected: dim,
  skipped: dim,
  fixed: good,
}

export interface Mark {
  sign: string
  meaning: string
  style: Style
  applies(finding: Finding): boolean
}

export const MARKS: readonly Mark[] = [
  { sign: "↺", meaning: "Returned after its fix", style: special, applies: (finding) => finding.returned },
  { sign: "Δ", meaning: "Inside text that the last fix wrote", style: special, applies: ({ lead }) => lead.inLastFix },
  { sign: "↗", meaning: "Outside the diff", style: special, applies: ({ lead }) => lead.outsideDiff === true },
  {
    sign: "✗",
    meaning: "Its quote or evidence does not hold",
    style: bad,
    applies: ({ reports }) => evidenceStatus(reports) === "broken",
  },
  { sign: "✎", meaning: "Has your note", style: accent, applies: ({ note }) => note !== "" },
]

/** Gives a finding's state in one word, which is bold if the user decided it. */
export function stateLabel(run: Run, finding: Finding): string {
  const { state, by } = finding.decision
  if (isVerifying(finding)) return accent("verifying")
  if (state === "open" && lacksProof(run, finding.reports)) return warning("UNVERIFIABLE")
  if (state === "open") return isBlocking(run, finding) ? warning("uncertain") : "open"
  return STYLES[state](by === "user" ? bold(state) : state)
}

/** Describes a finding's state and who decided it, such as "accepted by you". */
export function decisionLabel(run: Run, finding: Finding): string {
  const { state, by } = finding.decision
  return stateLabel(run, finding) + (state === "open" ? "" : dim(` by ${by === "user" ? "you" : by}`))
}

export function decisionWithReason(run: Run, finding: Finding, style: Style = dim): string {
  const { state, by, reason } = finding.decision
  // The note on a finding that the user rejected is their reason.
  const why = isVerifying(finding) ? "" : oneLine(state === "rejected" && by === "user" ? finding.note : reason)
  return decisionLabel(run, finding) + (why && style(`: ${why}`))
}
