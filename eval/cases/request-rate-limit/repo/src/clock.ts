/** Seconds since the process started. */
export type Clock = () => number

export const systemClock: Clock = () => performance.now() / 1000
