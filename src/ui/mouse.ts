import { type DOMElement, measureElement, useStdin } from "ink"
import { type RefObject, useEffect, useEffectEvent, useRef } from "react"

/** A click of the left button or a step of the wheel, at a cell counted from 0. `by` is 1 for a step down. */
export type MouseEvent = { x: number; y: number } & ({ kind: "click" } | { kind: "wheel"; by: 1 | -1 })

export interface MouseHandlers {
  /** `row` and `column` count from the top left of the component. */
  onClick?(row: number, column: number): void
  onWheel?(by: 1 | -1): void
}

/** Asks for reports of buttons and the wheel, in the SGR encoding. Movement is not reported. */
export const MOUSE_ON = "\x1b[?1000h\x1b[?1006h"
export const MOUSE_OFF = "\x1b[?1006l\x1b[?1000l"

// biome-ignore lint/suspicious/noControlCharactersInRegex: a mouse report begins with the escape character
export const MOUSE_REPORT = /\x1b\[<(\d+);(\d+);(\d+)M/g
/** The bits of a report's button number that stand for shift, alt and ctrl. */
const MODIFIERS = 0b11100
const [LEFT_BUTTON, WHEEL_UP, WHEEL_DOWN] = [0, 64, 65]

/** Reads a match of `MOUSE_REPORT`. Other buttons and the sideways wheel give nothing. */
export function decodeMouse([, code, column, row]: RegExpMatchArray): MouseEvent | undefined {
  const button = Number(code) & ~MODIFIERS
  const cell = { x: Number(column) - 1, y: Number(row) - 1 }
  if (button === LEFT_BUTTON) return { ...cell, kind: "click" }
  if (button !== WHEEL_UP && button !== WHEEL_DOWN) return undefined
  return { ...cell, kind: "wheel", by: button === WHEEL_UP ? -1 : 1 }
}

/** Calls the handlers for mouse events over a box. The returned ref must be given to that box. */
export function useMouse({ onClick, onWheel }: MouseHandlers): RefObject<DOMElement | null> {
  const box = useRef<DOMElement>(null)
  const { stdin } = useStdin()
  const handle = useEffectEvent((event: MouseEvent) => {
    if (!box.current) return
    const { x, y, width, height } = measureElement(box.current)
    const [row, column] = [event.y - y, event.x - x]
    if (row < 0 || row >= height || column < 0 || column >= width) return
    if (event.kind === "click") onClick?.(row, column)
    else onWheel?.(event.by)
  })
  const isListening = Boolean(onClick ?? onWheel)
  useEffect(() => {
    if (!isListening) return
    const listener = (event: MouseEvent): void => handle(event)
    stdin.on("mouse", listener)
    return () => void stdin.off("mouse", listener)
  }, [stdin, isListening])
  return box
}

/** Says what the mouse does after the user has switched it. */
export function mouseMessage(isTaken: boolean): string {
  return isTaken ? "The mouse clicks and scrolls" : "Drag to select text; M ends this"
}
