import type { Severity } from "../../engine/findings/severity.ts"

export type Style = (text: string) => string

function attribute(open: number, close: number): Style {
  return (text) => (text === "" ? "" : `\x1b[${open}m${text}\x1b[${close}m`)
}

/** Only the terminal's own palette is used, so that light and dark themes both stay readable. */
function colour(code: number): Style {
  const paint = attribute(code, 39)
  return (text) => (process.env.NO_COLOR ? text : paint(text))
}

export const plain: Style = (text) => text
export const bold = attribute(1, 22)
export const dim = attribute(2, 22)
export const underline = attribute(4, 24)
export const inverse = attribute(7, 27)
export const bad = colour(31)
export const good = colour(32)
export const warning = colour(33)
export const special = colour(35)
export const accent = colour(36)

export const selected: Style = (text) => accent(inverse(Bun.stripANSI(text)))

const SEVERITY_LABELS: Record<Severity, () => string> = {
  blocker: () => bad(bold("BLOCKER")),
  major: () => warning(bold("MAJOR")),
  minor: () => "minor",
  nit: () => dim("nit"),
}

export function severityLabel(severity: Severity): string {
  return SEVERITY_LABELS[severity]()
}
