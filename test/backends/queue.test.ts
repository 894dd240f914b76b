import { expect, test } from "bun:test"
import { Queue } from "../../src/backends/queue.ts"

test("work takes turns, and what is cancelled while it waits gives up its place", async () => {
  const queue = new Queue(1)
  const { signal } = new AbortController()
  const impatient = new AbortController()
  const held = Promise.withResolvers<string>()
  const begun: string[] = []
  const work = (name: string) => async () => begun.push(name)
  const first = queue.inTurn(signal, () => held.promise)
  const second = queue.inTurn(impatient.signal, work("second"))
  const third = queue.inTurn(signal, work("third"))
  impatient.abort()
  expect([await second, begun]).toEqual([undefined, []])
  held.resolve("done")
  await Promise.all([first, third])
  await queue.inTurn(signal, work("fourth"))
  expect(begun).toEqual(["third", "fourth"])
})
