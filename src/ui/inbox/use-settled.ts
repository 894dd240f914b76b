import { useEffect, useRef, useState } from "react"

const QUIET_MS = { afterOpening: 250, afterKey: 900 }

/**
 * A request opens by itself, perhaps while the user is typing something else, and a stray `y` must not approve it.
 * Keys count once there has been a pause. `admits` is asked for each key.
 */
export function useSettled(isShown: boolean, subject: string): { isSettled: boolean; admits(): boolean } {
  const until = useRef(Number.POSITIVE_INFINITY)
  const timer = useRef<Timer>(undefined)
  const [settledOn, setSettledOn] = useState<string>()

  function wait(ms: number): void {
    until.current = Date.now() + ms
    clearTimeout(timer.current)
    timer.current = setTimeout(() => {
      until.current = 0
      setSettledOn(subject)
    }, ms)
  }
  useEffect(() => {
    if (isShown) wait(QUIET_MS.afterOpening)
    return () => {
      clearTimeout(timer.current)
      until.current = Number.POSITIVE_INFINITY
      setSettledOn(undefined)
    }
  }, [isShown, subject])

  return {
    isSettled: settledOn === subject,
    admits() {
      if (Date.now() >= until.current) return true
      wait(QUIET_MS.afterKey)
      return false
    },
  }
}
