/** Ends early, without an error, when `signal` aborts or `until` settles. */
export function pause(ms: number, signal: AbortSignal, until?: Promise<void>): Promise<void> {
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

/** Waits for the work, but no longer than that. Its failure is left to whoever awaits it. */
export async function within(ms: number, work: Promise<unknown>): Promise<void> {
  const { promise: late, resolve } = Promise.withResolvers<void>()
  const timer = setTimeout(resolve, ms)
  await Promise.race([late, work.catch(() => {})])
  clearTimeout(timer)
}

/** Undefined once the signal is aborted. The work goes on, for the others who share it. */
export async function unlessAborted<Result>(signal: AbortSignal, work: Promise<Result>): Promise<Result | undefined> {
  if (signal.aborted) return undefined
  const { promise: aborted, resolve } = Promise.withResolvers<undefined>()
  const giveUp = (): void => resolve(undefined)
  signal.addEventListener("abort", giveUp)
  return Promise.race([aborted, work]).finally(() => signal.removeEventListener("abort", giveUp))
}
