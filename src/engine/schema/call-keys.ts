// Builds and parses the keys that name calls to agents. A call whose key has an answer in the run log is never made
// again, so a key that a release has stored must not change.

export const CLASSIFY_KEY = "classify"

export function reviewKey(round: { number: number }, slotName: string): string {
  return `r${round.number}/review/${slotName}`
}

/** The key includes the severity and the lead report, so a finding is verified again only if one of them changes. */
export function verifyKey(round: number, findingId: string, severity: string, reportId: string): string {
  return `r${round}/verify/${findingId}/${severity}/${reportId}`
}

/** `attempt` counts the round's fixes, and `batch` the fixers of one fix. Both start at 1. */
export function fixKey(round: number, attempt: number, batch: number): string {
  return `r${round}/fix/${attempt}${batch > 1 ? `/${batch}` : ""}`
}

export function reproduceKey(script: string, codeSha256: string): string {
  return `reproduce/${Bun.hash(script).toString(36)}/${codeSha256}`
}

export function authoringKey(attempt: number): string {
  return `make/${attempt}`
}

export function sideKey(role: string, id: string): string {
  return `side/${role}/${id}`
}

/** Splits a key into its parts. `round` is undefined for a call that belongs to no round. */
export function parseKey(key: string): { round: number | undefined; job: string; rest: string } {
  const [, round, job = "", rest = ""] = key.match(/^(?:r(\d+)\/)?([^/]*)\/?(.*)$/s) ?? []
  return { round: round === undefined ? undefined : Number(round), job, rest }
}

/** Gives the reviewer slot that a key names. It is undefined for another job, or for a round other than `inRound`. */
export function slotNameOf(key: string, inRound?: number): string | undefined {
  const { round, job, rest } = parseKey(key)
  return job === "review" && round === (inRound ?? round) ? rest : undefined
}

export function isSideKey(key: string): boolean {
  return parseKey(key).job === "side"
}
