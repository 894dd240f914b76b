import { Box } from "ink"
import type { ReactElement } from "react"
import type { Session } from "../engine/schema/session.ts"
import { Footer, footerHeight } from "./components/footer.tsx"
import { Header } from "./components/header.tsx"
import { type Draw, fullscreen } from "./fullscreen.tsx"
import type { Exit } from "./keys/use-keys.ts"
import { isTooSmall } from "./screens/too-small.tsx"
import { TriageScreen } from "./screens/triage.tsx"
import { createReviewStore, StoreContext, useView } from "./state/store.ts"
import { screenOf } from "./state/view.ts"
import type { Size } from "./text/layout.ts"

/**
 * Starts the session and shows it until the user leaves. Closing it is left to the caller. The table is drawn at once,
 * while the reader and the other screens load.
 */
export function showReview(session: Session): Promise<Exit> {
  const loading = import("./review.tsx").then(
    ({ ReviewApp }): Draw<Exit> =>
      (size, finish) => <ReviewApp {...size} session={session} onExit={finish} />,
  )
  const store = createReviewStore(session)
  return fullscreen(loading, "interrupted", (size) => (
    <StoreContext value={store}>
      <FirstFrame {...size} />
    </StoreContext>
  ))
}

function FirstFrame({ width, height }: Size): ReactElement | null {
  const view = useView()
  if (isTooSmall({ width, height }) || screenOf(view) !== "triage") return null
  return (
    <Box flexDirection="column" width={width} height={height}>
      <Header width={width} />
      <TriageScreen width={width} height={height - 1 - footerHeight(view, width)} />
      <Footer width={width} />
    </Box>
  )
}
