import { Box, useStdout } from "ink"
import { type ReactElement, useEffect, useState, useSyncExternalStore } from "react"
import type { QueueEntry, RequestQueue } from "../../integrations/inbox/queue.ts"
import { keyHint } from "../components/footer.tsx"
import { StyledLines } from "../components/panel.tsx"
import { fullscreen } from "../fullscreen.tsx"
import type { Exit } from "../keys/use-keys.ts"
import { ReviewApp } from "../review.tsx"
import { isTooSmall } from "../screens/too-small.tsx"
import { type Size, spread } from "../text/layout.ts"
import { bold, dim, selected } from "../text/style.ts"
import { EmptyInbox } from "./empty-inbox.tsx"
import { RequestPage } from "./request-page.tsx"
import { requestKey, useCurrentRequest } from "./use-current-request.ts"
import { requestTitle } from "./wording.ts"

/** The size given to reviews in the background. At this size a review takes no keys, but it goes on streaming. */
const NO_ROOM: Size = { width: 1, height: 1 }

export function showInbox(queue: RequestQueue): Promise<Exit> {
  return fullscreen<Exit>((size, finish) => <Inbox {...size} queue={queue} onExit={finish} />, "interrupted")
}

function Inbox({
  queue,
  onExit,
  width,
  height,
}: Size & { queue: RequestQueue; onExit(exit: Exit): void }): ReactElement {
  const { entries, ended } = useSyncExternalStore(queue.subscribe, () => queue.state)
  const { current, page, showsReview, keyGuard, extent, changeReader } = useCurrentRequest(queue, entries, onExit)
  useBell(entries.filter(({ asks }) => asks).map(requestKey))
  if (!current) return <EmptyInbox width={width} height={height} ended={ended} />

  const hasRequestBar = !showsReview || !isTooSmall({ width, height: height - 1 })
  const size = { width, height: height - (hasRequestBar ? 1 : 0) }
  return (
    <Box flexDirection="column" width={width} height={height}>
      {hasRequestBar && <StyledLines width={width} lines={[requestBar(entries, current, showsReview, width)]} />}
      {!showsReview && (
        <RequestPage
          {...size}
          entry={current}
          page={page}
          isSettled={keyGuard.isSettled}
          extent={extent}
          onChange={changeReader}
        />
      )}
      {entries.map((entry) => {
        const isShown = entry === current && showsReview
        return (
          entry.session && (
            <Box key={requestKey(entry)} display={isShown ? "flex" : "none"}>
              <ReviewApp
                {...(isShown ? size : NO_ROOM)}
                session={entry.session}
                keyGuard={isShown ? keyGuard : undefined}
                onExit={(exit) => isShown && onExit(exit)}
              />
            </Box>
          )
        )
      })}
    </Box>
  )
}

function requestBar(entries: QueueEntry[], current: QueueEntry, showsReview: boolean, width: number): string {
  const at = entries.indexOf(current)
  const others = [...entries.slice(at + 1), ...entries.slice(0, at)].map(({ conversation, asks, session }) =>
    asks || session ? requestTitle(conversation) : dim(requestTitle(conversation)),
  )
  const left = [
    bold(`Inbox ${at + 1}/${entries.length}`),
    selected(` ${requestTitle(current.conversation)} `),
    ...others,
  ]
  const hints = [
    current.session && keyHint("ctrl-p", showsReview ? "read the request" : "findings"),
    entries.length > 1 && keyHint("ctrl-n", "next"),
  ]
  return ` ${spread(left.join("  "), hints.filter(Boolean).join("  "), width - 2)}`
}

function useBell(asking: string[]): void {
  const { stdout } = useStdout()
  const [rung] = useState(() => new Set<string>())
  useEffect(() => {
    if (asking.some((key) => !rung.has(key))) stdout.write("\x07")
    for (const key of asking) rung.add(key)
  })
}
