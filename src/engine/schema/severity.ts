/** The severities, worst first. */
export const SEVERITIES = ["blocker", "major", "minor", "nit"] as const
export type Severity = (typeof SEVERITIES)[number]

export function isAtLeast(severity: Severity, floor: Severity): boolean {
  return SEVERITIES.indexOf(severity) <= SEVERITIES.indexOf(floor)
}

export function worst(severities: readonly Severity[]): Severity {
  return SEVERITIES.find((severity) => severities.includes(severity)) ?? "nit"
}

export function lowered(severity: Severity, levels: number): Severity {
  return SEVERITIES[SEVERITIES.indexOf(severity) + levels] ?? "nit"
}

/** Returns a copy that is sorted by severity. Items of one severity keep their order. */
export function worstFirst<Item extends { severity: Severity }>(items: readonly Item[]): Item[] {
  return items.toSorted((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity))
}
