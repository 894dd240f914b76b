import { answerOf } from "./boilerplate.ts"
import { comparePlaces, type PlaceRelation } from "./place.ts"
import { cosine, type ReportProfile } from "./profile.ts"
import { differInSubject, titlesAlike } from "./subject.ts"

export const NEVER = Number.NEGATIVE_INFINITY

/** The base cosine similarity above which two reports are one problem. Short reports and small rounds need more. */
export const THRESHOLD = 0.06
/** Added to the threshold when the places differ, and again when the report would join a rejected finding. */
const DOUBT = 0.03
/** The cosine at which two reports are copies, which is enough even within one answer. */
const COPY = 0.9
/** A shared topic is worth a cosine of 0.16 between two reports alone, and half that among ten. */
const TOPIC = 1.3
const TOPIC_FADE = 6
/** A report with no more terms than this is a bare title. */
const BARE_TERMS = 6

/** `count` is the number of all reports. `silenced` is the report of the pair that would join a rejected finding. */
type Setting = { threshold: number; count: number; silenced: ReportProfile | undefined }

/** Scores a pair of reports: above zero if they look like one problem, and `NEVER` if they must not be merged. */
export function affinity(a: ReportProfile, b: ReportProfile, { threshold, count, silenced }: Setting): number {
  const [one, other] = [a.report, b.report]
  if (one.rule && other.rule) {
    return one.rule === other.rule && one.subject === other.subject && one.path === other.path ? 1 : NEVER
  }
  const place = comparePlaces(a, b)
  if (place === "apart" || (place === "related" && titlesAlike(a.subject, b.subject))) return NEVER
  if (differInSubject(a.subject, b.subject, (filler) => !mayBeRenumbered(filler, a, b, place))) return NEVER
  const likeness = one.title === other.title && one.problem === other.problem ? 1 : cosine(a, b)
  if (answerOf(one) === answerOf(other) && likeness < COPY) {
    // With no places to go by, enough agreement from other reviewers may still overrule this.
    return place === "unknown" ? (likeness - COPY) / 2 : NEVER
  }
  if (silenced && likeness < COPY && isOnlyMentioned(silenced, silenced === a ? b : a)) return likeness - COPY
  // Reports on other passages say little about which words belong to the topic of these.
  const chance = chanceLikeness(a, b, place === "unknown" ? count : 2)
  const doubt = (Number(silenced !== undefined) + Number(place === "related" || place === "changed")) * DOUBT
  return likeness - Math.min(COPY, threshold + chance) - doubt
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

/** The similarity that unrelated reports have by chance: one shared word, and the topic's words if reports are few. */
function chanceLikeness(a: ReportProfile, b: ReportProfile, count: number): number {
  return 1 / Math.sqrt(a.weights.size * b.weights.size) + TOPIC / (count + TOPIC_FADE)
}

/** A fix that moves a passage may also renumber the task around it. */
function mayBeRenumbered(filler: string, a: ReportProfile, b: ReportProfile, place: PlaceRelation): boolean {
  if (place !== "same" || a.report.round === b.report.round || a.report.line === b.report.line) return false
  return /^[\d.]+$/.test(filler) && !a.quoteTerms.has(filler) && !b.quoteTerms.has(filler)
}
