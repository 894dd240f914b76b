import type { Arm } from "./arms/arm.ts"

/** The ids of the defects that each arm caught in one flawed plan. */
export type Catches = Record<Arm, string[]>

/**
 * Compares the first round with the plain prompt. Defects that the checks caught are left out, since the checks are
 * free. The test counts plans, not defects: one agent reviews a whole plan, so its defects are not independent.
 */
export function headToHead(plans: Catches[]) {
  const beyond = plans.map(({ checks, plain, review }) => ({
    plain: plain.filter((id) => !checks.includes(id)).length,
    review: review.filter((id) => !checks.includes(id)).length,
  }))
  const ahead = beyond.filter(({ plain, review }) => review > plain).length
  const behind = beyond.filter(({ plain, review }) => review < plain).length
  return {
    caught_beyond_checks: {
      plain: beyond.reduce((sum, { plain }) => sum + plain, 0),
      review: beyond.reduce((sum, { review }) => sum + review, 0),
    },
    plans: { ahead, behind, level: plans.length - ahead - behind },
    p_value: signTest(ahead, behind),
  }
}

/**
 * Returns the p-value of an exact two-sided sign test: how often a fair coin splits at least this unevenly. It works in
 * logarithms to avoid underflow on large sets.
 */
export function signTest(ahead: number, behind: number): number {
  const tosses = ahead + behind
  let [logChance, tail] = [-tosses * Math.LN2, 0]
  for (let heads = 0; heads <= Math.min(ahead, behind); heads++) {
    tail += Math.exp(logChance)
    logChance += Math.log((tosses - heads) / (heads + 1))
  }
  return Math.min(1, 2 * tail)
}
