import { answerOf } from "./boilerplate.ts"
import { comparePlaces, type PlaceRelation, shareEvidence } from "./place.ts"
import { cosine, type ReportProfile, titleCoverage } from "./profile.ts"
import { differInSubject, titlesAlike } from "./subject.ts"

export const NEVER = Number.NEGATIVE_INFINITY

/** The scores that two reports must exceed, before the allowance for chance. docs/merge.md says how they were set. */
export interface Thresholds {
  /** The cosine for two brief reports of one round and place. */
  brief: number
  /** The cosine for two reports of one round and place, if either gives a scenario. */
  full: number
  /** The `claimScore` at which two reports plainly make the same claim, wherever and whenever they were made. */
  sameClaim: number
}

export const THRESHOLDS: Thresholds = { brief: 0.06, full: 0.22, sameClaim: 0.34 }

/** Added to the cosine that is needed when the places are related but not the same. */
const DOUBT = 0.03
/** The score at which two reports are copies, which is enough even within one answer. */
const COPY = 0.9
/** A shared topic is worth a cosine of 0.16 between two brief reports alone, and half that among ten. */
const TOPIC = 1.3
const TOPIC_FADE = 6
/** The limit of the allowance for chance, which reports of about 18 terms reach. */
const MOST_CHANCE = 0.24
/** The part of `claimScore` that comes from the titles. */
const TITLE_SHARE = 0.3
/** A report with no more terms than this is a bare title. */
const BARE_TERMS = 6

/** `count` is the number of all reports. `silenced` is the report of the pair that would join a rejected finding. */
type Setting = { thresholds: Thresholds; count: number; silenced: ReportProfile | undefined }

/** Scores a pair of reports: above zero if they look like one problem, and `NEVER` if they must not be merged. */
export function affinity(a: ReportProfile, b: ReportProfile, { thresholds, count, silenced }: Setting): number {
  const [one, other] = [a.report, b.report]
  if (one.rule && other.rule) {
    return one.rule === other.rule && one.subject === other.subject && one.path === other.path ? 1 : NEVER
  }
  const place = comparePlaces(a, b)
  const isCopy = one.title === other.title && one.problem === other.problem
  const likeness = isCopy ? 1 : cosine(a, b)
  if (isRuledOut(a, b, place, likeness)) return NEVER
  if (answerOf(one) === answerOf(other) && likeness < COPY) {
    // If their places cannot be compared, agreement with other reviewers' reports may still outweigh this score.
    return place === "unknown" ? (likeness - COPY) / 2 : NEVER
  }
  if (silenced && likeness < COPY && isOnlyMentioned(silenced, silenced === a ? b : a)) return likeness - COPY

  const oneWord = 1 / Math.sqrt(a.weights.size * b.weights.size)
  // The scores of unrelated reports scatter by about one over the square root of their length.
  const chance = Math.min(MOST_CHANCE, Math.sqrt(oneWord))
  const isChecked = one.rule !== null || other.rule !== null
  // A built-in finding with no place is little more than an id, which a long report on another defect may also use.
  const isElsewhere =
    place === "apart" || place === "other-file" || (isChecked && place === "unknown" && (a.isFull || b.isFull))
  // This merge would inherit an earlier decision or join two passages, so a shared topic is not enough.
  if (silenced || one.round !== other.round || isElsewhere) {
    const needed = Math.max(thresholds.sameClaim + chance, 2 * oneWord)
    return (isCopy ? 1 : claimScore(a, b, likeness)) - Math.min(COPY, needed)
  }
  const isFull = (a.isFull || b.isFull) && !isChecked
  // Reports on other passages say little about which words belong to the topic of these.
  const topic = TOPIC / ((place === "unknown" ? count : 2) + TOPIC_FADE)
  const needed = isFull ? thresholds.full + chance : thresholds.brief + oneWord + topic
  return likeness - Math.min(COPY, needed) - (place === "related" || place === "changed" ? DOUBT : 0)
}

/** How far two reports make one claim: their cosine, and how much of each one's title the other says too. */
export function claimScore(a: ReportProfile, b: ReportProfile, likeness: number = cosine(a, b)): number {
  return (1 - TITLE_SHARE) * likeness + (TITLE_SHARE * (titleCoverage(a, b) + titleCoverage(b, a))) / 2
}

/** Whether two reports are about different things however alike their words are, as when one mistake is made twice. */
function isRuledOut(a: ReportProfile, b: ReportProfile, place: PlaceRelation, likeness: number): boolean {
  // Only a scenario shows that reports on two passages describe one defect. A copy was written from a template.
  const canSpan = a.isFull && b.isFull && likeness < COPY
  if (place === "other-file" && !(canSpan && a.report.round === b.report.round && shareEvidence(a, b))) return true
  if (!canSpan && (place === "apart" || (place === "related" && titlesAlike(a.subject, b.subject)))) return true
  if (place !== "same" && place !== "unknown" && namesOwnPassage(a, b) && namesOwnPassage(b, a)) return true
  return differInSubject(a.subject, b.subject, a.isFull && b.isFull, (filler) => !mayBeRenumbered(filler, a, b, place))
}

/** Whether a report's title takes a word from its quote that the other report neither uses nor quotes. */
function namesOwnPassage({ subject, quoteTerms }: ReportProfile, other: ReportProfile): boolean {
  return [...subject.titleTerms].some(
    (term) => quoteTerms.has(term) && !other.weights.has(term) && !other.quoteTerms.has(term),
  )
}

/**
 * Whether a bare title is merely mentioned in another report. To count as more, a third of its terms must be in that
 * report's title.
 */
function isOnlyMentioned(bare: ReportProfile, other: ReportProfile): boolean {
  if (bare.weights.size > BARE_TERMS) return false
  const own = bare.subject.titleTerms
  return own.intersection(other.subject.titleTerms).size * 3 < own.size
}

/** A fix that moves a passage may also renumber the task around it. */
function mayBeRenumbered(filler: string, a: ReportProfile, b: ReportProfile, place: PlaceRelation): boolean {
  if (place !== "same" || a.report.round === b.report.round || a.report.line === b.report.line) return false
  return /^[\d.]+$/.test(filler) && !a.quoteTerms.has(filler) && !b.quoteTerms.has(filler)
}
