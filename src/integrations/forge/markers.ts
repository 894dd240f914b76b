import { z } from "zod"
import { sha256 } from "../../engine/base/text/hash.ts"
import { bare, overlap, terms } from "../../engine/findings/merge/terms.ts"
import type { Finding } from "../../engine/schema/state.ts"

// Each posted finding and summary begins with a marker, an HTML comment that the forge does not show. Markers are the
// only record of what was posted, so a later run on any machine can tell what is new.

const MARKER = /^<!-- review-tui:1 ([\w-]+) -->/gm
const MAX_WORDS = 24
/** The share of their words that two wordings of one finding have in common, on the same line and on another. */
const MIN_OVERLAP = { sameLine: 0.1, otherLine: 0.5 }

/** Identifies a finding across runs, in which its wording and its line number vary. Text is stored as short hashes. */
const FindingMarker = z.object({
  kind: z.literal("finding"),
  path: z.string(),
  title: z.string(),
  /** The text of the finding's line. It is empty for a finding on a whole file. */
  line: z.string(),
  words: z.array(z.string()),
  /** The version of the file that had the defect. It is empty if the file did not exist. */
  blob: z.string(),
  isFixed: z.boolean(),
})
export type FindingMarker = z.infer<typeof FindingMarker>

const Marker = z.union([FindingMarker, z.object({ kind: z.literal("summary"), status: z.string() })])
export type Marker = z.infer<typeof Marker>

const hash = (text: string, length = 10): string => sha256(text).slice(0, length)

export function markerOf({ lead }: Finding, lineText: string | undefined, blob: string): FindingMarker {
  // A built-in check words all its findings alike, so only the title, which names the subject, tells them apart.
  const words = lead.rule ? [] : [...new Set(terms(`${lead.title} ${lead.problem}`))].slice(0, MAX_WORDS)
  return {
    kind: "finding",
    path: lead.path,
    title: hash(bare(lead.title) || lead.title),
    line: lineText === undefined ? "" : hash(lineText.trim()),
    words: words.map((word) => hash(word, 4)),
    blob,
    isFixed: false,
  }
}

export function writeMarker(marker: Marker): string {
  return `<!-- review-tui:1 ${Buffer.from(JSON.stringify(marker)).toString("base64url")} -->`
}

/** Reads the markers in a comment, each with its exact text. One that is damaged is passed over. */
export function readMarkers(body: string): { marker: Marker; text: string }[] {
  return [...body.matchAll(MARKER)].flatMap(([text, data = ""]) => {
    try {
      return [{ marker: Marker.parse(JSON.parse(Buffer.from(data, "base64url").toString())), text }]
    } catch {
      return []
    }
  })
}

/**
 * Pairs present findings with those posted earlier, the closest pairs first. Each is used once, so a second defect on
 * a line that already has a comment still counts as new.
 */
export function pairUp<Present extends { marker: FindingMarker }, Earlier extends { marker: FindingMarker }>(
  present: readonly Present[],
  earlier: readonly Earlier[],
): Map<Present, Earlier> {
  const candidates = present
    .flatMap((one) => earlier.map((other) => ({ one, other, score: likeness(one.marker, other.marker) })))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
  const pairs = new Map<Present, Earlier>()
  const taken = new Set<Earlier>()
  for (const { one, other } of candidates) {
    if (pairs.has(one) || taken.has(other)) continue
    pairs.set(one, other)
    taken.add(other)
  }
  return pairs
}

/** Scores how alike two findings are. Zero means that they are different findings. */
function likeness(a: FindingMarker, b: FindingMarker): number {
  if (a.path !== b.path) return 0
  const isSameLine = a.line !== "" && a.line === b.line
  const shared = a.title === b.title ? 2 : overlap(new Set(a.words), new Set(b.words))
  return shared >= MIN_OVERLAP[isSameLine ? "sameLine" : "otherLine"] ? shared + Number(isSameLine) : 0
}
