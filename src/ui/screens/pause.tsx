import type { ReactElement } from "react"
import { dollars } from "../../engine/base/money.ts"
import { recommendation } from "../../engine/rules/advice.ts"
import { goVerdictOf } from "../../engine/rules/outcome.ts"
import type { Prompt } from "../../engine/schema/steps.ts"
import { blockingFindings } from "../../engine/state/select.ts"
import { nextRoundCost } from "../../engine/state/trend.ts"
import { innerSize } from "../components/panel.tsx"
import { ScrollPanel } from "../components/scroll-panel.tsx"
import { useView } from "../state/store.ts"
import { hangingIndent, paragraph, type Size, sections } from "../text/layout.ts"
import { findingList, roundLines } from "../text/rounds.ts"
import { accent, bold, warning } from "../text/style.ts"

export function PauseScreen({ pause, ...size }: Size & { pause: Extract<Prompt, { kind: "pause" }> }): ReactElement {
  const { run } = useView()
  const { width } = innerSize(size)
  const cost = nextRoundCost(run)
  const verdict = goVerdictOf(run)
  const spent = `${dollars(run.spentUsd)} of ${dollars(run.settings.maxCost)} is spent`
  const lines = sections(
    paragraph(verdict ? `${verdict}. ${pause.message}` : pause.message, width, (row) => warning(bold(row))),
    [
      ...hangingIndent(accent("Recommendation  "), recommendation(run, pause.reason), width),
      ...hangingIndent(
        accent("Next round      "),
        cost === null ? "Its cost is unknown." : `About ${dollars(cost)}; ${spent}.`,
        width,
      ),
    ],
    run.rounds.length > 0 ? roundLines(run, width) : [],
    findingList("Still blocking", blockingFindings(run), width),
  )
  return <ScrollPanel {...size} focused region="page" moreKey="j" title="Paused" lines={["", ...lines]} />
}
