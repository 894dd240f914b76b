import type { ReactElement } from "react"
import { StyledLines } from "../components/panel.tsx"
import { paragraph, type Size } from "../text/layout.ts"

const SMALLEST: Size = { width: 80, height: 24 }

export function isTooSmall({ width, height }: Size): boolean {
  return width < SMALLEST.width || height < SMALLEST.height
}

export function TooSmall({ width, height }: Size): ReactElement {
  const text = `This window is too small (${width}×${height}). Please enlarge it to ${SMALLEST.width}×${SMALLEST.height} or more. The review goes on meanwhile; q quits.`
  return <StyledLines width={width} lines={paragraph(text, width).slice(0, height)} />
}
