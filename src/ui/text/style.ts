import type { Severity } from "../../engine/schema/severity.ts"

export type Style = (text: string) => string

function attribute(open: number, close: number): Style {
  return (text) => (text === "" ? "" : `\x1b[${open}m${text}\x1b[${close}m`)
}

/** Makes a colour style. Only the terminal's own palette is used, so that light and dark themes both stay readable. */
function colour(code: number): Style {
  const paint = attribute(code, 39)
  return (text) => (process.env.NO_COLOR ? text : paint(text))
}

export const plain: Style = (text) => text
export const bold = attribute(1, 22)
export const dim = attribute(2, 22)
export const italic = attribute(3, 23)
export const strikethrough = attribute(9, 29)
export const underline = attribute(4, 24)
export const inverse = attribute(7, 27)
export const bad = colour(31)
export const good = colour(32)
export const warning = colour(33)
export const secondary = colour(34)
export const special = colour(35)
export const accent = colour(36)

export const selected: Style = (text) => accent(inverse(Bun.stripANSI(text)))

const CLOSING_CODES: Record<string, string> = { 1: "22", 2: "22", 3: "23", 4: "24", 7: "27", 9: "29" }

/**
 * Closes open styles at the end of each row and reopens them on the next. Bun's wrapper does so only for the innermost.
 */
export function closeStylesPerRow(rows: string[]): string[] {
  const open = new Map<string, string>()
  const escapes = (codes: Iterable<string>): string => [...codes].map((code) => `\x1b[${code}m`).join("")
  return rows.map((row) => {
    const reopened = escapes(open.values())
    for (const part of row.split("\x1b[").slice(1)) {
      const code = part.slice(0, part.indexOf("m"))
      const closing = /^3[0-7]$/.test(code) ? "39" : CLOSING_CODES[code]
      if (closing) open.set(closing, code)
      else open.delete(code)
    }
    return reopened + row + escapes(open.keys())
  })
}

const SEVERITY_LABELS: Record<Severity, () => string> = {
  blocker: () => bad(bold("BLOCKER")),
  major: () => warning(bold("MAJOR")),
  minor: () => "minor",
  nit: () => dim("nit"),
}

export function severityCell(severity: Severity): string {
  return severityLabel(severity) + " ".repeat("blocker".length - severity.length)
}

export function severityLabel(severity: Severity): string {
  return SEVERITY_LABELS[severity]()
}
