import type { IBufferLine, Terminal } from "@xterm/headless"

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

/** Draws one row of the screen at the origin. Cells of one style share an element, which keeps a recording small. */
function drawRow(line: IBufferLine | undefined, columns: number, theme: Theme): string {
  const { paper, ink, palette } = THEMES[theme]
  const boxes: string[] = []
  const strokes = new Map<string, string>()
  const texts = new Map<string, [x: number, text: string][]>()
  for (let column = 0; column < columns; column++) {
    const cell = line?.getCell(column)
    if (!cell?.getWidth()) continue
    const x = column * WIDTH
    const colour = cell.isFgPalette() ? palette[cell.getFgColor() % 8] : ink
    const box = (y: number, height: number) =>
      `<rect x="${x}" y="${y}" width="${cell.getWidth() * WIDTH}" height="${height}" fill="${colour}" shape-rendering="crispEdges"/>`
    if (cell.isInverse()) boxes.push(box(0, HEIGHT))
    if (cell.isUnderline()) boxes.push(box(HEIGHT - 2, 1))
    const text = cell.getChars().trim()
    const faint = cell.isDim() ? ' opacity=".58"' : ""
    if (STROKES[text]) {
      const style = `stroke="${colour}" fill="none"${faint}`
      strokes.set(style, `${strokes.get(style) ?? ""}M${x} 0${STROKES[text]}`)
    } else if (text) {
      const style = `fill="${cell.isInverse() ? paper : colour}"${cell.isBold() ? ' font-weight="bold"' : ""}${faint}`
      texts.set(style, [...(texts.get(style) ?? []), [x, text]])
    }
  }
  return [
    ...boxes,
    ...[...strokes].map(([style, path]) => `<path d="${path}" ${style}/>`),
    ...[...texts].map(([style, cells]) => {
      const places = cells.flatMap(([x, text]) => [...text].map(() => x)).join(" ")
      return `<text x="${places}" y="14" ${style}>${Bun.escapeHTML(cells.map(([, text]) => text).join(""))}</text>`
    }),
  ].join("")
}

export function drawRows(terminal: Terminal, theme: Theme): string[] {
  const buffer = terminal.buffer.active
  const draw = (_: unknown, row: number) => drawRow(buffer.getLine(buffer.viewportY + row), terminal.cols, theme)
  return Array.from({ length: terminal.rows }, draw)
}

function onPaper(columns: number, rows: number, theme: Theme, content: string): string {
  const [width, height] = [columns * WIDTH + 2 * MARGIN, rows * HEIGHT + 2 * MARGIN]
  const size = `width="${width}" height="${height}"`
  const font = `font-family="DejaVu Sans Mono, Menlo, Consolas, Noto Sans Mono CJK JP, monospace" font-size="15"`
  const paper = `<rect ${size} rx="8" fill="${THEMES[theme].paper}"/>`
  const page = `<g transform="translate(${MARGIN} ${MARGIN})" style="font-variant-ligatures:none">${content}</g>`
  return `<svg xmlns="http://www.w3.org/2000/svg" ${size} viewBox="0 0 ${width} ${height}" ${font}><title>review-tui</title>${paper}${page}</svg>`
}

export function toSvg(terminal: Terminal, theme: Theme): string {
  const rows = drawRows(terminal, theme).map((row, index) => `<g transform="translate(0 ${index * HEIGHT})">${row}</g>`)
  return onPaper(terminal.cols, terminal.rows, theme, rows.join(""))
}

export interface Frame {
  rows: string[]
  caption: string
  seconds: number
}

/**
 * Plays frames in a loop, by CSS alone, since GitHub runs no script in an image. Each distinct row is drawn once.
 * A viewer that does not animate, or whose user asks for less motion, shows the frame `still`.
 */
export function toAnimatedSvg(frames: Frame[], still: Frame, columns: number, theme: Theme): string {
  const rows = [...new Set(frames.flatMap((frame) => frame.rows))]
  const total = frames.reduce((sum, { seconds }) => sum + seconds, 0)
  const percent = (seconds: number) => `${((100 * seconds) / total).toFixed(2)}%`
  let start = 0
  const groups = frames.map((frame, index) => {
    const [from, to] = [start, start + frame.seconds]
    start = to
    const steps = `0%{opacity:0}${percent(from)}{opacity:1}${percent(to)},100%{opacity:0}`
    const animation = `@keyframes f${index}{${steps}}#f${index}{animation:f${index} ${total.toFixed(2)}s step-end infinite}`
    const uses = frame.rows.map((row, y) => `<use href="#r${rows.indexOf(row)}" y="${y * HEIGHT}"/>`)
    const place = `x="${(columns * WIDTH) / 2}" y="${(frame.rows.length + 1.5) * HEIGHT}" text-anchor="middle"`
    return [
      `<style>@media (prefers-reduced-motion:no-preference){${animation}}</style>`,
      `<g id="f${index}" opacity="${frame === still ? 1 : 0}">${uses.join("")}`,
      `<text ${place} font-size="17" fill="${THEMES[theme].palette[3]}">${Bun.escapeHTML(frame.caption)}</text></g>`,
    ].join("")
  })
  const content = [`<defs>${rows.map((row, index) => `<g id="r${index}">${row}</g>`).join("\n")}</defs>`, ...groups]
  return `${onPaper(columns, still.rows.length + 2, theme, content.join("\n"))}\n`
}

export async function toPng(svg: string, zoom: number): Promise<Uint8Array> {
  const { Resvg } = await import("@resvg/resvg-js")
  return new Resvg(svg, { fitTo: { mode: "zoom", value: zoom } }).render().asPng()
}
