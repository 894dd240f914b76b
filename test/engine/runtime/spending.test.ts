import { expect, test } from "bun:test"
import { Reservations } from "../../../src/engine/runtime/reservations.ts"
import { openEngine } from "../../support/engine.ts"
import { FINISH, reply } from "../../support/model-server.ts"

const { signal } = new AbortController()

test("requests that fit go together, the others wait, and an older call goes first", () => {
  const reservations = new Reservations(() => 1)
  const waiting = () => ["a", "b", "c"].filter((key) => reservations.isWaiting(key))
  for (const key of ["a", "b", "c"]) reservations.reserve(key, 0.4, signal)
  expect(waiting()).toEqual(["c"])
  reservations.reserve("a", 0.7, signal)
  expect(waiting()).toEqual(["a", "c"])
  reservations.release("b")
  expect(waiting()).toEqual(["c"])
  reservations.release("a")
  expect(waiting()).toEqual([])
})

test("a request that is alone goes whatever it costs, and a cancelled one stops waiting", async () => {
  const reservations = new Reservations(() => 0.01)
  await reservations.reserve("a", 5, signal)
  const stop = new AbortController()
  const second = reservations.reserve("b", 5, stop.signal)
  expect(reservations.isWaiting("b")).toBe(true)
  stop.abort()
  await second
})

test("a limit below one request's cost sends one request, and each resume gets further", async () => {
  const others = () => reply([FINISH], { outputTokens: 5000, delays: { rest: 50 } })
  await using engine = await openEngine({ others })
  const first = await engine.review({ maxCost: 0.01, depth: "deep" })
  expect([first.status, engine.model.calls.length]).toEqual(["paused", 1])
  await engine.resume({ maxCost: first.spentUsd + 0.01 })
  expect(engine.model.calls).toHaveLength(2)
  expect((await engine.resume({ maxCost: 10 })).status).toBe("passed")
  expect(engine.model.calls).toHaveLength(4)
})

test("an unknown price is warned of before the first request", async () => {
  await using engine = await openEngine()
  const session = await engine.start({ model: "some-local-model" })
  const seen = []
  session.subscribe((update) => seen.push(update.kind === "event" ? update.event.type : update.kind))
  const { caveats } = await session.settled()
  expect(seen.filter((what) => what === "caveat" || what === "call-started")[0]).toBe("caveat")
  expect(caveats).toEqual([expect.stringContaining("--max-cost")])
})
