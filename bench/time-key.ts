import type { openTerminal } from "../test/support/terminal.ts"

export type Terminal = ReturnType<typeof openTerminal>

/** Presses a key, and returns the milliseconds until the end of the frame that shows `expected`. */
export async function timeKey(terminal: Terminal, key: string, expected: string): Promise<number> {
  const painted = Promise.withResolvers<number>()
  const watching = terminal.emulator.onWriteParsed(() => {
    if (!terminal.emulator.modes.synchronizedOutputMode && terminal.screen().includes(expected))
      painted.resolve(performance.now())
  })
  const start = performance.now()
  terminal.press(key)
  // Polling begins only if the frame is late, since it would slow down the keys that are timed next.
  const late = setTimeout(() => terminal.see(expected).catch(painted.reject), 1000)
  const end = await painted.promise
  clearTimeout(late)
  watching.dispose()
  return end - start
}

export function percentile95(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length * 0.95)] ?? Number.NaN
}
