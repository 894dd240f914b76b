import { expect, test } from "bun:test"
import { Terminal } from "@xterm/headless"
import * as fc from "fast-check"
import InkOutput from "../../node_modules/ink/build/output.js"
import { Canvas } from "../../src/ui/canvas.ts"
import { clip, fit } from "../../src/ui/text/layout.ts"
import { accent, bold, dim, inverse, plain } from "../../src/ui/text/style.ts"

const BOX = 12
const SIZE = { width: 3 * BOX, height: 4 }

const words = fc.string({ unit: fc.constantFrom("a", " ", "語", "e\u0301", "│", "\u00ad", "\u200b"), maxLength: 5 })
const unclosed = (text: string) => `\x1b[4m${text}x`
const piece = fc.tuple(fc.constantFrom(plain, bold, dim, accent, inverse, unclosed), words)
const line = fc.array(piece, { maxLength: 3 }).map((all) => clip(all.map(([style, text]) => style(text)).join(""), BOX))
const boxes = fc.array(fc.array(line, { maxLength: SIZE.height + 1 }), { maxLength: 3 })

async function cellsOf(output: Canvas, columns: string[][]) {
  for (const [at, lines] of columns.entries()) {
    output.write(at * BOX, 0, lines.map(() => ".").join("\n"), { transformers: [(_, row) => lines[row] ?? ""] })
  }
  const terminal = new Terminal({ cols: SIZE.width, rows: SIZE.height, convertEol: true, allowProposedApi: true })
  await new Promise<void>((resolve) => terminal.write(output.get().output, resolve))
  return Array.from({ length: SIZE.width * SIZE.height }, (_, at) => {
    const cell = terminal.buffer.active.getLine(Math.floor(at / SIZE.width))?.getCell(at % SIZE.width)
    const text = cell?.getChars().trim()
    return [text, cell?.isInverse(), text && [cell?.isBold(), cell?.isDim(), cell?.isUnderline(), cell?.getFgColor()]]
  })
}

test("boxes side by side look in a terminal as they do when Ink draws them", async () => {
  await fc.assert(
    fc.asyncProperty(boxes, async (columns) => {
      expect(await cellsOf(new Canvas(SIZE), columns)).toEqual(await cellsOf(new InkOutput(SIZE), columns))
    }),
    { seed: 1 },
  )
})

test.each(["👨‍👩‍👧‍👦", "⚠️⚠️", "हिन्दी क्षि", "ｶﾞｷﾞ"])(
  "borders stay in place where the terminal measures %s otherwise",
  async (text) => {
    const box = `│${fit(text.repeat(3), BOX - 2)}│`
    const cells = await cellsOf(new Canvas(SIZE), [[box], [box], [box]])
    const borders = cells.flatMap(([shown], at) => (shown === "│" ? [at] : []))
    expect(borders).toEqual([0, 11, 12, 23, 24, 35])
    expect(cells.slice(SIZE.width).filter(([shown]) => shown)).toEqual([])
  },
)
