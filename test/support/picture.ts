import type { IBufferCell, Terminal } from "@xterm/headless"

const THEMES = {
  dark: {
    paper: "#16181d",
    ink: "#d7dae0",
    palette: ["#282c34", "#e06c75", "#98c379", "#e5c07b", "#61afef", "#c678dd", "#56b6c2", "#d7dae0"],
  },
  light: {
    paper: "#ffffff",
    ink: "#24292f",
    palette: ["#24292f", "#cf222e", "#116329", "#9a6700", "#0969da", "#8250df", "#1b7c83", "#6e7781"],
  },
}
export type Theme = keyof typeof THEMES

const [WIDTH, HEIGHT, MARGIN] = [9, 19, 12]

/** Borders are drawn, not typeset, so that they join up in any font. */
const STROKES: Record<string, string> = {
  "─": "m0 9.5h9",
  "│": "m4.5 0v19",
  "┃": "m3.5 0v19m1 0v-19m1 0v19",
  "╭": "m9 9.5q-4.5 0 -4.5 4.5v5",
  "╮": "m0 9.5q4.5 0 4.5 4.5v5",
  "╰": "m9 9.5q-4.5 0 -4.5 -4.5v-5",
  "╯": "m0 9.5q4.5 0 4.5 -4.5v-5",
}

function drawCell(cell: IBufferCell, x: number, y: number, theme: Theme): string {
  const { paper, ink, palette } = THEMES[theme]
  const colour = cell.isFgPalette() ? palette[cell.getFgColor() % 8] : ink
  const width = cell.getWidth() * WIDTH
  const box = (top: number, height: number) =>
    `<rect x="${x}" y="${y + top}" width="${width}" height="${height}" fill="${colour}"/>`
  const text = cell.getChars().trim()
  const faint = cell.isDim() ? ' opacity=".58"' : ""
  if (STROKES[text]) return `<path d="M${x} ${y}${STROKES[text]}" stroke="${colour}" fill="none"${faint}/>`
  const style = `fill="${cell.isInverse() ? paper : colour}"${cell.isBold() ? ' font-weight="bold"' : ""}${faint}`
  return [
    cell.isInverse() ? box(0, HEIGHT) : "",
    cell.isUnderline() ? box(HEIGHT - 2, 1) : "",
    text && `<text x="${x}" y="${y + 14}" ${style}>${Bun.escapeHTML(text)}</text>`,
  ].join("")
}

export function toSvg(terminal: Terminal, theme: Theme): string {
  const buffer = terminal.buffer.active
  const cells: string[] = []
  for (let row = 0; row < terminal.rows; row++) {
    for (let column = 0; column < terminal.cols; column++) {
      const cell = buffer.getLine(buffer.viewportY + row)?.getCell(column)
      if (cell?.getWidth()) cells.push(drawCell(cell, MARGIN + column * WIDTH, MARGIN + row * HEIGHT, theme))
    }
  }
  const size = `width="${terminal.cols * WIDTH + 2 * MARGIN}" height="${terminal.rows * HEIGHT + 2 * MARGIN}"`
  const font = `font-family="DejaVu Sans Mono, Menlo, Noto Sans Mono CJK JP, monospace" font-size="15"`
  const paper = `<rect ${size} rx="8" fill="${THEMES[theme].paper}"/>`
  return `<svg xmlns="http://www.w3.org/2000/svg" ${size} ${font}>${paper}${cells.join("")}</svg>`
}

export async function toPng(svg: string, zoom: number): Promise<Uint8Array> {
  const { Resvg } = await import("@resvg/resvg-js")
  return new Resvg(svg, { fitTo: { mode: "zoom", value: zoom } }).render().asPng()
}
