import { describe, expect, test } from "bun:test"
import * as fc from "fast-check"
import { cluster } from "../../../../src/engine/findings/merge/cluster.ts"
import type { Report } from "../../../../src/engine/schema/findings.ts"
import { report } from "./report.ts"

type Fields = Parameters<typeof report>[0]

const sameRound = (a: Fields, b: Fields) =>
  new Set(cluster([], [report(a), report({ reviewer: "skeptic", ...b })])).size === 1
const repeats = (earlier: Fields, later: Fields, dismissed = true) =>
  cluster([{ reports: [report(earlier)], dismissed }], [report({ round: 2, ...later })])[0] === 0

const STALE = {
  title: "Stale prices after an edit",
  problem: "Nothing invalidates the cache when a price changes, so shoppers see the old price.",
  quote: "Cache each product page",
  line: 12,
}
const STALE_AGAIN = {
  title: "The cache is never invalidated",
  problem: "After a price change, shoppers are shown the stale price.",
}

describe("within a round", () => {
  test("joins quotes that share a line or lie a line apart, and a report with no place", () => {
    expect(sameRound(STALE, { ...STALE_AGAIN, quote: "for one hour", line: 12 })).toBe(true)
    expect(sameRound(STALE, { ...STALE_AGAIN, quote: "## Caching", line: 11 })).toBe(true)
    expect(sameRound(STALE, { ...STALE_AGAIN, quote: "## Caching\n\nFirst.\nCache each", line: 9 })).toBe(true)
    expect(sameRound(STALE, STALE_AGAIN)).toBe(true)
  })

  test("does not trust the line of a quote that is not in the file", () => {
    expect(sameRound(STALE, { ...STALE_AGAIN, quote: "Cache it all", line: 90, quoteStanding: "broken" })).toBe(true)
  })

  test.each([
    ["another file", { path: "other.md" }],
    ["another passage", { quote: "Cache the search results", line: 40 }],
    ["the next line", { quote: "Cache the search results", line: 13 }],
    ["the same text further down", { line: 40 }],
  ])("keeps the same words apart in %s", (_, place) => {
    expect(sameRound(STALE, { ...STALE, ...place })).toBe(false)
  })

  test("joins two ends of one issue when one report cites the other's passage", () => {
    const evidence = [{ kind: "file" as const, source: "plan.md", quote: STALE.quote, holds: true, line: 12 }]
    const otherEnd = { ...STALE_AGAIN, quote: "Let staff edit a product", line: 40 }
    expect([sameRound(STALE, otherEnd), sameRound(STALE, { ...otherEnd, evidence })]).toEqual([false, true])
  })

  test("a report with no place does not bridge two places", () => {
    const places = [STALE, { ...STALE, line: 40 }, STALE_AGAIN]
    const [first, second] = cluster(
      [],
      places.map((fields, at) => report({ ...fields, reviewer: `r${at}` })),
    )
    expect(first).not.toBe(second)
  })

  test("keeps one reviewer's findings apart, unless they are copies", () => {
    expect(sameRound(STALE, { ...STALE, ...STALE_AGAIN, reviewer: "structural" })).toBe(false)
    expect(sameRound(STALE, { ...STALE, reviewer: "structural" })).toBe(true)
  })

  test("boilerplate joins nothing", () => {
    const stock = "Rewrite this section so that a worker can follow it unaided, then add an acceptance check."
    const [a, b] = [{ title: "Tokens are logged" }, { title: "Invoices round down" }]
    expect(sameRound({ ...a, fix: stock, scenario: stock }, { ...b, fix: stock, scenario: stock })).toBe(false)
    expect(repeats({ ...a, problem: `${a.title}. ${stock}` }, { ...b, problem: `${b.title}. ${stock}` })).toBe(false)
  })

  test("a title with no telling word still meets its copy", () => {
    expect(sameRound({ title: "Problem" }, { title: "Problem" })).toBe(true)
  })
})

describe("titles from one template", () => {
  test.each([
    ["Task 3 has no test", "Task 4 has no test"],
    ["Task 3 has no test", "No test covers task 4"],
    ["Task 2.1 has no test", "Task 2.2 has no test"],
    ["FR-1 is not covered", "FR-12 is not covered"],
    ["loadUser is not awaited", "saveUser is not awaited"],
    ["src/billing/index.ts does not exist", "src/auth/index.ts does not exist"],
    ["The `lint` script does not exist", "The `build` script does not exist"],
    ["The email column has no index", "The phone column has no index"],
    ["タスク３にテストがない", "タスク４にテストがない"],
    ["任务3缺少验证步骤", "任务4缺少验证步骤"],
  ])("%s is not %s", (a, b) => {
    const place = { quote: "3, 4, 2.1, 2.2: call loadUser and saveUser with the email and phone", line: 5 }
    expect(sameRound({ title: a, ...place }, { title: b, ...place })).toBe(false)
    expect(repeats({ title: a, ...place }, { title: b, ...place })).toBe(false)
    expect(repeats({ title: a, ...place }, { title: a, ...place })).toBe(true)
  })

  test("the name that matters may be in the problem alone", () => {
    const unawaited = (name: string) => ({ title: "Promise not awaited", problem: `A rejection of ${name} is lost.` })
    expect(sameRound(unawaited("loadUser"), unawaited("saveUser"))).toBe(false)
  })

  test("a file is the same under a shorter path", () => {
    expect(sameRound({ title: "src/db/pool.ts does not exist" }, { title: "pool.ts does not exist" })).toBe(true)
  })

  test("a built-in finding with no place takes a report of its own claim, and not one that shares an id", () => {
    const uncovered = {
      reviewer: "check",
      rule: "uncovered-requirement",
      subject: "2.3",
      title: "No task addresses Requirement 2.3",
      problem: "The plan traces requirements, but never cites Requirement 2.3: the export job returns a lazy Task",
      fix: "Add a task for Requirement 2.3, cite it in the task that meets it, or say why it is left out.",
      scenario: "",
      quote: "",
      line: null,
    }
    const other = {
      title: "Reminders stop once the export job is lazy",
      problem:
        "Task 2.3 makes the export job return a lazy Task, but its caller discards it. Neither 2.3 nor 3.1 runs it.",
      scenario: "After 2.3 the timer fires, the Task is dropped, and no reminder is sent.",
      fix: "In task 2.3, run the Task in the timer, and add a test.",
      quote: "Convert the export job",
      line: 12,
    }
    const same = {
      ...other,
      title: "No task meets Requirement 2.3",
      problem: "Requirement 2.3 says that the export job returns a lazy Task, and the plan never addresses it.",
      scenario: "Every task is done, and Requirement 2.3 is still unmet.",
      fix: "Add a task for Requirement 2.3.",
    }
    expect([sameRound(uncovered, other), sameRound(uncovered, same)]).toEqual([false, true])
  })

  test("built-in findings are the same only with the same rule and subject", () => {
    const missing = (subject: string) => ({ title: "No such file", reviewer: "check", rule: "missing-path", subject })
    expect([repeats(missing("a"), missing("a")), repeats(missing("a"), missing("b"))]).toEqual([true, false])
  })
})

describe("across rounds", () => {
  test.each([true, false])("a repeat joins, moved or rewritten (dismissed: %p)", (dismissed) => {
    expect(repeats(STALE, { ...STALE_AGAIN, quote: STALE.quote, line: 80 }, dismissed)).toBe(true)
    expect(repeats(STALE, { ...STALE_AGAIN, quote: "Keep rendered HTML for a minute", line: 3 }, dismissed)).toBe(true)
  })

  test("a renumbered task is the same task", () => {
    const untested = (task: number, line: number) => ({
      title: `Task ${task} has no test`,
      problem: "A malformed row would reach production unnoticed.",
      quote: "Add the importer",
      line,
    })
    expect(repeats(untested(3, 20), untested(4, 26))).toBe(true)
    expect(repeats(untested(3, 20), untested(4, 20))).toBe(false)
  })

  test("a rejection does not silence the same mistake elsewhere", () => {
    const untimed = (service: string) => ({ title: `The ${service} call has no timeout`, quote: `Call ${service}` })
    expect(repeats(untimed("billing"), untimed("search"))).toBe(false)
    expect(repeats(STALE, { ...STALE, path: "other.md" })).toBe(false)
  })

  test("a rejection takes in one place of a round, the one it was about", () => {
    const later = [{ quote: "Cache the search results", line: 12 }, { line: 30 }]
    const loose = later.map((place) => report({ ...STALE, ...place, round: 2 }))
    expect(cluster([{ reports: [report(STALE)], dismissed: true }], loose)).toEqual([1, 0])
  })

  test("a bare title is not silenced by a rejection that only uses its words", () => {
    const refund = {
      title: "A retry can refund twice",
      problem: "The gateway timeout is short, so the retry pays again.",
      quote: "Send it up to three times",
      line: 4,
    }
    const bare = (title: string) => repeats(refund, { title, quote: refund.quote, line: 4 })
    expect([bare("Gateway timeout is too short"), bare("Retry refunds twice")]).toEqual([false, true])
  })

  test("hundreds of copies make one row, and leave another issue out", () => {
    const copies = Array.from({ length: 300 }, (_, round) => report({ ...STALE, round }))
    const groups = cluster([], [...copies, report({ title: "The importer has no test" })])
    expect([new Set(groups.slice(0, -1)).size, new Set(groups).size]).toEqual([1, 2])
  })

  test("an open row is preferred to a dismissed twin", () => {
    const rows = [true, false].map((dismissed) => ({ reports: [report(STALE)], dismissed }))
    expect(cluster(rows, [report({ ...STALE, round: 2 })])).toEqual([1])
  })
})

test("any reports get the same groups in any order", () => {
  const word = fc.oneof(
    fc.constantFrom("cache", "stale", "lock", "loadUser", "库存", "3"),
    fc.string({ unit: "binary" }),
  )
  const text = fc.array(word, { maxLength: 4 }).map((words) => words.join(" "))
  const fields = fc.record({
    title: text,
    quote: fc.constantFrom("", "cache it", "lock it"),
    line: fc.option(fc.nat(4)),
    reviewer: fc.constantFrom("a", "b", "c"),
    round: fc.nat(1),
  })
  fc.assert(
    fc.property(fc.array(fields, { maxLength: 14 }), fc.nat(3), (drawn, fixed) => {
      const loose = drawn.map((one, at) => report({ ...one, id: `r${at}` }))
      const rows = loose.splice(0, fixed).map((one: Report, at) => ({ reports: [one], dismissed: at === 0 }))
      expect(cluster(rows, loose.toReversed()).reverse()).toEqual(cluster(rows, loose))
    }),
    { seed: 1, numRuns: 200 },
  )
})

describe("full reports on two passages", () => {
  const cited = { kind: "file" as const, source: "src/sync.ts", quote: "UUID.test(name)", holds: true, line: 8 }
  const QUEUED = {
    title: "Sync never queues rollouts for a summary",
    problem: "Sync queues only files whose name is a bare UUID, and a rollout's name has a prefix.",
    scenario: "Every rollout is archived, and none is ever summarised.",
    quote: "Step 3: Pass the session id on",
    line: 10,
  }
  const GATED = {
    title: "The UUID check keeps rollouts out of the summary queue",
    problem: "A rollout's file name starts with a prefix, so it fails the bare UUID check in sync.",
    scenario: "Rollouts reach the archive but get no summary.",
    quote: "Call the summariser from sync",
    line: 40,
  }

  test("are one row if they plainly make one claim", () => {
    expect(sameRound(QUEUED, GATED)).toBe(true)
  })

  test("in two files, are one row only if they cite the same evidence", () => {
    const elsewhere = { ...GATED, path: "design.md" }
    expect(sameRound(QUEUED, elsewhere)).toBe(false)
    expect(sameRound({ ...QUEUED, evidence: [cited] }, { ...elsewhere, evidence: [cited] })).toBe(true)
  })

  test("stay apart if they find one mistake in two things", () => {
    const untimed = (title: string, service: string, line: number) => ({
      title,
      problem: `Nothing limits how long the ${service} call may take, so a worker can hang.`,
      scenario: `The ${service} server stops replying, and every worker waits for ever.`,
      quote: `Call ${service} for each order`,
      line,
    })
    const [billing, search] = [
      untimed("The billing call has no timeout", "billing", 5),
      untimed("Workers hang on search", "search", 30),
    ]
    expect([sameRound(billing, search), repeats(billing, search)]).toEqual([false, false])
  })
})
