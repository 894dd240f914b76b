import { expect, test } from "bun:test"
import { linesOf } from "../../../src/engine/base/text/stream-lines.ts"

test("lines are whole wherever the chunks are cut, even inside a character", async () => {
  const bytes = Buffer.from("één\r\n\n設\u2028計\nlast")
  for (let cut = 0; cut <= bytes.length; cut++) {
    const stream = new ReadableStream({
      start(controller) {
        for (const chunk of [bytes.subarray(0, cut), bytes.subarray(cut)]) controller.enqueue(chunk)
        controller.close()
      },
    })
    expect(await Array.fromAsync(linesOf(stream))).toEqual(["één\r\n", "\n", "設\u2028計\n", "last"])
  }
})

test("the signal ends a pipe that stays open, and what came before is kept", async () => {
  await using child = Bun.spawn(["sh", "-c", "printf 'one\\ntw'; exec sleep 600"])
  const stop = new AbortController()
  const lines: string[] = []
  for await (const line of linesOf(child.stdout, stop.signal)) {
    lines.push(line)
    setImmediate(() => stop.abort())
  }
  expect(lines).toEqual(["one\n", "tw"])
})
