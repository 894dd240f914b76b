import { describe, expect, test } from "bun:test"
import { cluster } from "../../../../src/engine/findings/merge/cluster.ts"
import { PASSAGES } from "./passages.ts"
import { report } from "./report.ts"

/** Paraphrases with so few words in common that some settings leave them in two rows. */
const FAINT = ["No cache invalidation", "Forged payment events are accepted", "磁盘空间会耗尽"]

describe.each(Object.entries(PASSAGES))("%s findings", (_, passages) => {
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
    "against a rejection": (a: One, b: One) =>
      cluster([{ reports: [a], dismissed: true }], [{ ...b, round: 2, line: 99 }])[0] === 0,
  }

  test.each(Object.entries(settings))("%s, no two issues are joined", (_, joined) => {
    expect(misjudged(joined, false)).toEqual([])
  })

  test.each(Object.entries(settings))("%s, all but the faintest paraphrases are joined", (_, joined) => {
    expect(misjudged(joined, true).filter(([, title = ""]) => !FAINT.includes(title))).toEqual([])
  })
})
