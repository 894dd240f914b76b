import { answerOf } from "./boilerplate.ts"
import { comparePlaces, type Place } from "./place.ts"
import { cosine, type Profile } from "./profile.ts"
import { overlap } from "./terms.ts"

export const NEVER = Number.NEGATIVE_INFINITY

const BASE = 0.25
const MARGIN = 0.05
/** The cosine that two reports must reach, by how their places relate. */
const NEEDED: Record<Exclude<Place, "apart">, number> = {
  same: BASE - MARGIN,
  unknown: BASE,
  related: BASE + MARGIN,
  changed: BASE + MARGIN,
}
/** Titles that share this much of their words follow one pattern. */
const TEMPLATED = 0.5
/** What one answer's two findings must reach to count as a repeat. */
const REPEAT = 0.9

/** Above zero when two reports look like one issue; `NEVER` when they must not share a row. */
export function affinity(a: Profile, b: Profile, silences: boolean): number {
  const [one, other] = [a.report, b.report]
  if (one.rule && other.rule) {
    return one.rule === other.rule && one.subject === other.subject && one.path === other.path ? 1 : NEVER
  }
  const place = comparePlaces(a, b)
  if (place === "apart" || differInSubject(a, b, place)) return NEVER
  const likeness = cosine(a, b)
  if (answerOf(one) === answerOf(other) && likeness < REPEAT) return place === "unknown" ? likeness - REPEAT : NEVER
  return likeness - NEEDED[place] - (silences ? MARGIN : 0)
}

/** Whether the titles follow one pattern, and each fills it with something that the other report never mentions. */
function differInSubject(a: Profile, b: Profile, place: Place): boolean {
  if (overlap(pattern(a), pattern(b)) < TEMPLATED) return false
  if (place === "related") return true
  // Tasks are renumbered between rounds.
  const renumbered = place === "same" && a.report.round !== b.report.round
  const hasOwn = (own: Profile, rival: Profile): boolean => {
    const quoted = place === "changed" ? own.titleTerms.intersection(own.quoteTerms) : []
    return [...own.titleNames, ...quoted].some(
      (name) => !rival.mentions.has(name) && !(renumbered && /^[\d.]+$/.test(name) && !own.quoteTerms.has(name)),
    )
  }
  return hasOwn(a, b) && hasOwn(b, a)
}

function pattern(profile: Profile): Set<string> {
  return profile.titleTerms.difference(profile.titleNames)
}
