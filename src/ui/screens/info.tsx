import type { ReactElement } from "react"
import { dollars } from "../../engine/base/money.ts"
import { lastRound } from "../../engine/state/select.ts"
import { innerSize } from "../components/panel.tsx"
import { ScrollPanel } from "../components/scroll-panel.tsx"
import { useView } from "../state/store.ts"
import { NO_MODEL_NOTICE } from "../text/banner.ts"
import { changeSections } from "../text/change.ts"
import { compact, targetLabel } from "../text/format.ts"
import { hangingIndent, type Size, sections } from "../text/layout.ts"
import { roundLines } from "../text/rounds.ts"
import { accent } from "../text/style.ts"

export function InfoScreen(size: Size): ReactElement {
  const { run, backend } = useView()
  const { width } = innerSize(size)
  const round = lastRound(run)
  const { input, cacheRead, cacheWrite, output, costUsd } = run.usage
  const facts = {
    Run: `${run.id}, workflow ${run.settings.workflow}`,
    Target: targetLabel(run),
    Repository: run.root,
    Depth: round ? `${round.depth}: ${round.depthReason}` : "",
    Reviewers: round?.slots.map(({ name }) => name).join(", ") ?? "",
    Model: backend
      ? `${backend.model} through ${backend.name}, ${backend.billing}`
      : run.settings.hasModel
        ? (run.settings.model ?? "")
        : NO_MODEL_NOTICE,
    Tokens: `${compact(input + cacheRead + cacheWrite)} sent, of which ${compact(cacheRead)} came from the cache; ${compact(output)} received`,
    Cost: costUsd === null ? "unknown" : `${dollars(costUsd)} of at most ${dollars(run.settings.maxCost)}`,
  }
  const lines = sections(
    Object.entries(facts).flatMap(([name, fact]) => hangingIndent(accent(name.padEnd(12)), fact, width)),
    roundLines(run, width),
    ...changeSections(run, width),
  )
  return <ScrollPanel {...size} focused region="overlay" moreKey="j" title="This run" lines={["", ...lines]} />
}
