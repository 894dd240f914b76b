import { Box, useInput, useStdout } from "ink"
import { Fragment, type ReactElement, useEffect, useState, useSyncExternalStore } from "react"
import type { Desk, Entry } from "../../integrations/inbox/desk.ts"
import { Review } from "../app.tsx"
import { keyHint } from "../components/footer.tsx"
import { Lines } from "../components/panel.tsx"
import { fullscreen } from "../fullscreen.tsx"
import { decodeKeys } from "../keys/decode.ts"
import type { Exit } from "../keys/use-keys.ts"
import { isTooSmall } from "../screens/too-small.tsx"
import { type Size, spread } from "../text/layout.ts"
import { bold, dim, selected } from "../text/style.ts"
import { RequestPage } from "./request-page.tsx"
import { Waiting } from "./waiting.tsx"
import { titleOf } from "./wording.ts"

/** A review without room takes no keys, and goes on streaming. */
const NO_ROOM: Size = { width: 1, height: 1 }

export function showInbox(desk: Desk): Promise<Exit> {
  return fullscreen<Exit>((size, finish) => <Inbox {...size} desk={desk} onExit={finish} />, "interrupted")
}

function keyOf({ conversation: { id, request } }: Entry): string {
  return `${id}/${request.turn}`
}

function Inbox({ desk, onExit, width, height }: Size & { desk: Desk; onExit(exit: Exit): void }): ReactElement {
  const { entries, ended } = useSyncExternalStore(desk.subscribe, () => desk.state)
  const [chosen, choose] = useState<{ id?: string; reads?: boolean }>({})
  const current =
    entries.find(({ conversation }) => conversation.id === chosen.id) ??
    entries.find(({ asks, session }) => asks || session) ??
    entries[0]
  // Once shown, a request stays in front until it ends, whatever else arrives.
  if (current?.conversation.id !== chosen.id) choose({ id: current?.conversation.id })
  else if (chosen.reads && !current?.session) choose({ id: chosen.id })
  useBell(entries.filter(({ asks }) => asks).map(keyOf))

  useInput((input, modifiers) => {
    for (const key of decodeKeys(input, modifiers)) {
      if (key === "ctrl-c") onExit("interrupted")
      if (key === "ctrl-p" && current?.session) choose({ ...chosen, reads: !chosen.reads })
      if (key === "ctrl-n" && current)
        choose({ id: entries[(entries.indexOf(current) + 1) % entries.length]?.conversation.id })
    }
  })
  const quit = (): void => onExit("quit")
  if (!current) return <Waiting width={width} height={height} ended={ended} onQuit={quit} />

  const showsReview = current.session !== undefined && !chosen.reads
  const hasStrip = !showsReview || !isTooSmall({ width, height: height - 1 })
  const size = { width, height: height - (hasStrip ? 1 : 0) }
  return (
    <Box flexDirection="column" width={width} height={height}>
      {hasStrip && <Lines width={width} lines={[stripOf(entries, current, showsReview, width)]} />}
      {entries.map((entry) => {
        const isReviewShown = entry === current && showsReview
        return (
          <Fragment key={keyOf(entry)}>
            <RequestPage
              {...size}
              desk={desk}
              entry={entry}
              isShown={entry === current && !showsReview}
              onQuit={quit}
            />
            {entry.session && (
              <Box display={isReviewShown ? "flex" : "none"}>
                <Review
                  {...(isReviewShown ? size : NO_ROOM)}
                  session={entry.session}
                  onExit={(exit) => isReviewShown && onExit(exit)}
                />
              </Box>
            )}
          </Fragment>
        )
      })}
    </Box>
  )
}

function stripOf(entries: Entry[], current: Entry, showsReview: boolean, width: number): string {
  const at = entries.indexOf(current)
  const others = [...entries.slice(at + 1), ...entries.slice(0, at)].map(({ conversation, asks, session }) =>
    asks || session ? titleOf(conversation) : dim(titleOf(conversation)),
  )
  const left = [bold(`Inbox ${at + 1}/${entries.length}`), selected(` ${titleOf(current.conversation)} `), ...others]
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
