import { expect, test } from "bun:test"
import { Semaphore } from "../../src/engine/base/semaphore.ts"
import { homeWith } from "../config/home.ts"
import { startModel } from "../support/model-server.ts"
import { caller } from "./program/caller.ts"

test("work takes turns, and what is cancelled while it waits gives up its place", async () => {
  const queue = new Semaphore(1)
  const { signal } = new AbortController()
  const impatient = new AbortController()
  const held = Promise.withResolvers<string>()
  const begun: string[] = []
  const work = (name: string) => async () => begun.push(name)
  const first = queue.run(signal, () => held.promise)
  const second = queue.run(impatient.signal, work("second"))
  const third = queue.run(signal, work("third"))
  impatient.abort()
  expect([await second, begun]).toEqual([undefined, []])
  held.resolve("done")
  await Promise.all([first, third])
  await queue.run(signal, work("fourth"))
  expect(begun).toEqual(["third", "fourth"])
})

test("reviews in one process share a server's limit", async () => {
  await using model = startModel()
  await using home = await homeWith(`backends.api = { base_url = "${model.url}", model = "any", parallel = 1 }`)
  const opened = await Promise.all([home.chosen(), home.chosen()])
  const reviews = opened.flatMap(({ backend }) => (backend ? caller(backend, home.root) : []))
  const results = await Promise.all(reviews.map(({ run }) => run()))
  expect(results.map(({ ok }) => ok)).toEqual([true, true])
  expect(reviews.map(({ lines }) => lines())).toEqual([[], ["waiting for another agent to finish"]])
})
