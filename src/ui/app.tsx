import { Box, useStdout } from "ink"
import { type ReactElement, useEffect, useMemo } from "react"
import type { Session } from "../engine/schema/session.ts"
import { Footer, footerHeight } from "./components/footer.tsx"
import { Header } from "./components/header.tsx"
import { type Exit, type Gate, useKeys } from "./keys/use-keys.ts"
import { Approval } from "./screens/approval.tsx"
import { Help } from "./screens/help.tsx"
import { Info } from "./screens/info.tsx"
import { Authoring } from "./screens/making.tsx"
import { Pause } from "./screens/pause.tsx"
import { Permit } from "./screens/permit.tsx"
import { QuestionScreen } from "./screens/question.tsx"
import { Result } from "./screens/result.tsx"
import { isTooSmall, TooSmall } from "./screens/too-small.tsx"
import { Triage } from "./screens/triage.tsx"
import { connect, createReviewStore, StoreContext, useView } from "./state/store.ts"
import { screenOf } from "./state/view.ts"
import type { Size } from "./text/layout.ts"

interface Props extends Size {
  session: Session
  gate?: Gate
  onExit(exit: Exit): void
}

/** One run's screens, in the room that its host gives it. It starts the session once it is drawn and listening. */
export function Review({ session, gate, onExit, ...size }: Props): ReactElement {
  const store = useMemo(() => createReviewStore(session), [session])
  const { stdout } = useStdout()
  useKeys(store, onExit, isTooSmall(size), gate)
  useEffect(() => {
    const disconnect = connect(store, () => stdout.write("\x07"))
    const starting = setTimeout(() => store.session.start())
    return () => {
      clearTimeout(starting)
      disconnect()
    }
  }, [store, stdout])
  return (
    <StoreContext value={store}>
      <Box flexDirection="column" {...size}>
        {isTooSmall(size) ? <TooSmall {...size} /> : <Frame {...size} isSettled={gate?.isSettled} />}
      </Box>
    </StoreContext>
  )
}

function Frame({ width, height, isSettled }: Size & { isSettled?: boolean }): ReactElement {
  const view = useView()
  return (
    <>
      <Header width={width} />
      <Body width={width} height={height - 1 - footerHeight(view)} />
      <Footer width={width} isSettled={isSettled} />
    </>
  )
}

function Body(size: Size): ReactElement {
  const view = useView()
  const screen = screenOf(view)
  const prompt = screen === view.prompt?.kind ? view.prompt : undefined
  if (prompt?.kind === "approval") return <Approval {...size} proposal={prompt.proposal} />
  if (prompt?.kind === "question") return <QuestionScreen {...size} questions={prompt.questions} />
  if (prompt?.kind === "pause") return <Pause {...size} pause={prompt} />
  if (screen === "making") return <Authoring {...size} />
  if (screen === "permit") return <Permit {...size} />
  if (screen === "help") return <Help {...size} />
  if (screen === "info") return <Info {...size} />
  return screen === "result" ? <Result {...size} /> : <Triage {...size} />
}
