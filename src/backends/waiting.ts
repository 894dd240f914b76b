/** Waits for `ms`. It ends early, without an error, when `signal` aborts or `until` resolves. */
export function sleep(ms: number, signal: AbortSignal, until?: Promise<void>): Promise<void> {
  const { promise, resolve } = Promise.withResolvers<void>()
  const end = (): void => {
    clearTimeout(timer)
    signal.removeEventListener("abort", end)
    resolve()
  }
  const timer = setTimeout(end, signal.aborted ? 0 : ms)
  signal.addEventListener("abort", end)
  until?.then(end)
  return promise
}

/** Waits for the work for at most `ms`. If the work fails, the error is left to whoever awaits it. */
export async function waitAtMost(ms: number, work: Promise<unknown>): Promise<void> {
  const { promise: late, resolve } = Promise.withResolvers<void>()
  const timer = setTimeout(resolve, ms)
  await Promise.race([late, work.catch(() => {})])
  clearTimeout(timer)
}

/** Waits for the work, or returns undefined once the signal aborts. The work goes on, since others may share it. */
export async function unlessAborted<Result>(signal: AbortSignal, work: Promise<Result>): Promise<Result | undefined> {
  if (signal.aborted) return undefined
  const { promise: aborted, resolve } = Promise.withResolvers<undefined>()
  const giveUp = (): void => resolve(undefined)
  signal.addEventListener("abort", giveUp)
  return Promise.race([aborted, work]).finally(() => signal.removeEventListener("abort", giveUp))
}

/** How long a model may send only empty output, as it does while it thinks unseen, given the longest silence. */
export function emptyOutputLimit(idleMs: number): number {
  return Math.min(idleMs * 20, 2 ** 31 - 1)
}
