import { useLayoutEffect, useRef, useState } from "react"
import type { KeyGuard } from "../keys/use-keys.ts"

const QUIET_MS = { afterOpening: 250, afterKey: 900 }

/**
 * Ignores keys until the user has paused, each time that `subject` changes. A request opens by itself, perhaps while
 * the user is typing something else, and stray keys must not approve it or reject its findings.
 */
export function useKeyGuard(subject: string): KeyGuard & { noteStrayKey(): void } {
  const strayAt = useRef(0)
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
  function noteStrayKey(): void {
    strayAt.current = Date.now()
  }
  useLayoutEffect(() => {
    wait(Math.max(QUIET_MS.afterOpening, strayAt.current + QUIET_MS.afterKey - Date.now()))
    return () => {
      clearTimeout(timer.current)
      until.current = Number.POSITIVE_INFINITY
      setSettledOn(undefined)
    }
  }, [subject])

  return {
    isSettled: settledOn === subject,
    noteStrayKey,
    admits() {
      if (Date.now() >= until.current) return true
      noteStrayKey()
      wait(QUIET_MS.afterKey)
      return false
    },
  }
}
