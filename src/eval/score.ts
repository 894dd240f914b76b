import type { Answers, KeywordGroups } from "./answers.ts"
import type { ArmFinding, Wording } from "./arms/arm.ts"
import { matchKeywords } from "./keywords.ts"

/** Why a finding scored: the index of the wording that matched, and the keywords found in it. */
export interface KeywordMatch {
  wording: number
  signs: string[]
}

export interface ScoredFinding extends ArmFinding {
  counts_as: "catch" | "fair" | "false" | "unscored" | "dismissed"
  /** The defects that it describes, even if it was dismissed. */
  describes: (KeywordMatch & { defect: string })[]
  fair: (KeywordMatch & { description: string }) | null
}

export interface Score {
  /** `caught`, `caught_blocking` and `missed` hold the ids of defects. */
  caught: string[]
  caught_blocking: string[]
  missed: string[]
  /** The ids of blocking findings that match nothing in the answers. */
  false_blocking: string[]
  findings: ScoredFinding[]
}

/** Finds the first wording that matches every keyword group by itself. Matches are not combined across reports. */
function matchOf(wordings: Wording[], groups: KeywordGroups): KeywordMatch | undefined {
  for (const [wording, { title, problem, scenario }] of wordings.entries()) {
    const signs = matchKeywords([title, problem, scenario].join(" | "), groups)
    if (signs) return { wording, signs }
  }
}

function scored(finding: ArmFinding, answers: Answers): ScoredFinding {
  const describes = answers.defect.flatMap(({ id, signs }) => {
    const match = matchOf(finding.wordings, signs)
    return match ? [{ defect: id, ...match }] : []
  })
  const [fair = null] = answers.fair.flatMap(({ description, signs }) => {
    const match = matchOf(finding.wordings, signs)
    return match ? [{ description, ...match }] : []
  })
  const judged = { ...finding, describes, fair }
  if (finding.dismissed !== null) return { ...judged, counts_as: "dismissed" }
  if (describes.length > 0) return { ...judged, counts_as: "catch" }
  if (fair) return { ...judged, counts_as: "fair" }
  return { ...judged, counts_as: finding.blocking ? "false" : "unscored" }
}

export function score(found: ArmFinding[], answers: Answers): Score {
  const findings = found.map((finding) => scored(finding, answers))
  const catches = findings.filter(({ counts_as }) => counts_as === "catch")
  const ids = answers.defect.map(({ id }) => id)
  const caughtBy = (some: ScoredFinding[]): string[] =>
    ids.filter((id) => some.some(({ describes }) => describes.some(({ defect }) => defect === id)))
  const caught = caughtBy(catches)
  return {
    caught,
    caught_blocking: caughtBy(catches.filter(({ blocking }) => blocking)),
    missed: ids.filter((id) => !caught.includes(id)),
    false_blocking: findings.filter(({ counts_as }) => counts_as === "false").map(({ id }) => id),
    findings,
  }
}
