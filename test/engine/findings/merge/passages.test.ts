import { describe, expect, test } from "bun:test"
import { cluster } from "../../../../src/engine/findings/merge/cluster.ts"
import { NO_PASSAGE } from "../../../../src/engine/findings/merge/profile.ts"
import { closestReports } from "../../../../src/engine/findings/merge/similar.ts"
import { NEAR_MISSES } from "./near-misses.ts"
import { PASSAGES } from "./passages.ts"
import { report } from "./report.ts"

/** Paraphrases with so few words in common that some settings leave them in two rows. */
const FAINT = [
  "No cache invalidation",
  "Forged payment events are accepted",
  "The job ignores email opt-outs",
  "磁盘空间会耗尽",
]

describe.each(Object.entries({ ...PASSAGES, "Near-miss": NEAR_MISSES }))("%s findings", (name, passages) => {
  const labelled = passages.flatMap(({ quote, issues }, passage) =>
    issues.flatMap((tellings, issue) =>
      tellings.map((telling, nth) => {
        const [title = "", problem = title, scenario = problem, fix = "Mend it."] = telling.split(" | ")
        // Each has a reviewer of its own, so that nothing but the words can tell them apart.
        const reviewer = `${passage} ${issue} ${nth}`
        return {
          issue: `${passage} ${issue}`,
          ...report({ title, problem, scenario, fix, quote, line: 10 * passage + 1, reviewer }),
        }
      }),
    ),
  )
  const pairs = labelled.flatMap((a, at) => labelled.slice(0, at).map((b) => [b, a] as const))
  type One = (typeof labelled)[number]
  const misjudged = (joined: (a: One, b: One) => boolean, same: boolean) =>
    pairs
      .filter(([a, b]) => (a.issue === b.issue) === same && joined(a, b) !== same)
      .map(([a, b]) => [a.title, b.title])

  const whole = cluster([], labelled)
  const settings = {
    "in one round": (a: One, b: One) => whole[labelled.indexOf(a)] === whole[labelled.indexOf(b)],
    "two at a time": (a: One, b: One) => new Set(cluster([], [a, b])).size === 1,
  }
  const later = (one: One) => ({ ...one, round: 2, line: 99 })
  const inherits = (a: One, b: One) => cluster([{ reports: [a], dismissed: true }], [later(b)])[0] === 0

  test("no issue inherits the rejection of another", () => {
    expect(misjudged(inherits, false)).toEqual([])
  })

  test("a paraphrase inherits a rejection, or names the rejected finding", () => {
    const names = (a: One, b: One) => closestReports([later(b)], [a], () => NO_PASSAGE).size === 1
    expect(misjudged((a, b) => inherits(a, b) || names(a, b), true)).toEqual([])
  })

  // These issues share so many words that only a whole round shows which of them belong to the topic.
  if (name === "Near-miss") {
    test("in one round, no two issues are joined", () => {
      expect(misjudged(settings["in one round"], false)).toEqual([])
    })
    return
  }

  test.each(Object.entries(settings))("%s, no two issues are joined", (_, joined) => {
    expect(misjudged(joined, false)).toEqual([])
  })

  test.each(Object.entries(settings))("%s, all but the faintest paraphrases are joined", (_, joined) => {
    expect(misjudged(joined, true).filter(([, title = ""]) => !FAINT.includes(title))).toEqual([])
  })
})
