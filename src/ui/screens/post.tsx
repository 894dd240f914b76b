import { type ReactElement, useEffect, useLayoutEffect, useMemo, useState } from "react"
import { messageOf } from "../../engine/base/errors.ts"
import type { Run } from "../../engine/schema/state.ts"
import type { PullRef } from "../../engine/schema/target.ts"
import type { Posting } from "../../integrations/forge/post.ts"
import { innerSize } from "../components/panel.tsx"
import { ScrollPanel } from "../components/scroll-panel.tsx"
import { isBusy } from "../state/live.ts"
import { useReviewStore } from "../state/store.ts"
import { paragraph, type Size, sections } from "../text/layout.ts"
import { previewLines } from "../text/post-preview.ts"
import { bad, dim, good, type Style, warning } from "../text/style.ts"

const RETRY = "The review is kept. To try again, press esc and then P; nothing is posted twice."
const STILL_WORKING = "Agents were still at work when this preview was made. What they add is not in it."

/** Previews a pull request's review, and posts it on `y`. The preview is made once, so what is sent is what was seen. */
export function PostScreen({ pull, ...size }: Size & { pull: PullRef }): ReactElement {
  const { session, view, live } = useReviewStore()
  const { width } = innerSize(size)
  const [posting, setPosting] = useState<Posting>()
  const [status, setStatus] = useState<{ text: string; style: Style }>()

  useEffect(() => {
    let isOpen = true
    const early = isBusy(live.getState().panes) ? [STILL_WORKING] : []
    setStatus({ text: "Reading the pull request…", style: dim })
    prepare(session.run, pull, (text) => setStatus({ text, style: warning })).then(
      (prepared) => {
        if (!isOpen) return
        setPosting({ ...prepared, warnings: [...early, ...prepared.warnings] })
        setStatus(undefined)
      },
      (error) => setStatus({ text: `${messageOf(error)} ${RETRY}`, style: bad }),
    )
    return () => {
      isOpen = false
    }
  }, [session, live, pull])

  // This listens to the store and not to a render, which never comes if the next key has already closed the screen.
  useLayoutEffect(() => {
    const finish = (text: string, style: Style): void => {
      setStatus({ text, style })
      setPosting(undefined)
      view.setState(({ overlay }) => ({ posting: "idle", notice: overlay === "post" ? null : text }))
    }
    return view.subscribe((now, before) => {
      if (now.posting !== "sending" || before.posting === "sending") return
      setStatus({ text: "Posting…", style: dim })
      posting?.send().then(
        (done) => finish(done, good),
        (error) => finish(`Posting failed. ${messageOf(error)} ${RETRY}`, bad),
      )
    })
  }, [posting, view])

  // `y` works from the moment that the preview is drawn. An ordinary effect runs later, and would lose a quick key.
  useLayoutEffect(() => {
    if (posting?.review || posting?.fixedCount) view.setState({ posting: "previewed", notice: null })
  }, [posting, view])

  const preview = useMemo(() => (posting ? previewLines(posting, width) : []), [posting, width])
  const lines = sections(status ? paragraph(status.text, width, status.style) : [], preview)
  const title = `Post to ${pull.repository}#${pull.number}`
  return <ScrollPanel {...size} focused region="overlay" moreKey="j" title={title} lines={["", ...lines]} />
}

async function prepare(run: Run, pull: PullRef, onWait: (message: string) => void): Promise<Posting> {
  const [{ connectForge }, { preparePosting }] = await Promise.all([
    import("../../integrations/forge/connect.ts"),
    import("../../integrations/forge/post.ts"),
  ])
  const { env } = process
  return preparePosting(await connectForge(pull, { root: run.root, env, toPost: true, onWait }), run, pull, env)
}
