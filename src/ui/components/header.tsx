import { type ReactElement, useMemo } from "react"
import { backendLabel, billingLabel } from "../../engine/agents/describe.ts"
import { dollars } from "../../engine/base/money.ts"
import { oneLine } from "../../engine/base/text/printable.ts"
import type { Run } from "../../engine/schema/state.ts"
import { lastRound, roundLimit } from "../../engine/state/select.ts"
import { tierOf } from "../../engine/state/tiers.ts"
import { finishedCounts, growth, trendOf } from "../../engine/state/trend.ts"
import { isBusy, type Live } from "../state/live.ts"
import { hasAllFindings } from "../state/order.ts"
import { useLive, useView } from "../state/store.ts"
import { clock, compact, percent, targetLabel } from "../text/format.ts"
import { clipStart, joinWithDots, mostThatFit, spread } from "../text/layout.ts"
import { likelyCost } from "../text/likely-cost.ts"
import { accent, bad, bold, dim, good, warning } from "../text/style.ts"
import { StyledLines } from "./panel.tsx"

const TREND_STYLES = { converging: good, stable: warning, diverging: bad }

export function Header({ width }: { width: number }): ReactElement {
  const { run, backend, whyReadOnly } = useView()
  const live = useLive((all) => all)
  const { trend, grown } = useMemo(() => ({ trend: trendText(run), grown: percent(growth(run)) }), [run])
  const likely = useMemo(() => likelyCost(run, backend), [run, backend])
  const round = lastRound(run)
  const limit = roundLimit(run)
  const { workflow } = run.settings
  const { tokens, cost } = spending(run, live)
  const billing = backend && billingLabel(backend)

  const left = [
    { rank: 0, text: accent(bold(clipStart(targetLabel(run), Math.floor(width / 3)))) },
    { rank: 2, text: ["plan", "code"].includes(workflow) ? "" : `${workflow} ${tierOf(run) ?? ""}`.trim() },
    { rank: 3, text: round?.depth ?? "" },
    { rank: 9, text: dim(oneLine(round?.depthReason ?? "")) },
    {
      rank: backend ? 2 : 1,
      text: backend ? oneLine(backendLabel(backend)) : warning(whyReadOnly ? `run ${run.id}, read-only` : "no model"),
    },
    {
      rank: billing === "per token" ? 8 : 4,
      text: dim(billing === "per token" ? "billed per token" : (billing ?? "")),
    },
  ]
  const right = [
    { rank: 0, text: round ? `round ${round.number}${limit === null ? "" : `/${limit}`}` : "" },
    { rank: 1, text: trend },
    { rank: 2, text: grown && `size ${grown}` },
    { rank: 4, text: clock(run.elapsedMs + (isBusy(live.panes) ? Math.max(0, live.now - run.updatedAt) : 0)) },
    { rank: cost === null ? 1 : 5, text: tokens > 0 ? `${compact(tokens)} tokens` : "" },
    { rank: 1, text: cost === null || !run.settings.hasModel ? "" : dollars(cost) },
    { rank: 1, text: dim(likely) },
  ]
  const kept = new Set(mostThatFit([...left, ...right], width - 2, 3))
  const side = (parts: typeof left): string => joinWithDots(parts.map((part) => kept.has(part) && part.text))
  return <StyledLines width={width} lines={[` ${spread(side(left), side(right), width - 2)}`]} />
}

function trendText(run: Run): string {
  const round = lastRound(run)
  const isCounted = round !== undefined && hasAllFindings(run, round)
  const counts = finishedCounts(run).filter((counted) => isCounted || counted.round !== round?.number)
  if (counts.length === 0) return ""
  const recent = counts.slice(-3).map(({ blocking }) => blocking)
  const text = `blocking ${recent.join(" → ")}`
  const trend = isCounted ? trendOf(run) : undefined
  if (!trend) return text
  return TREND_STYLES[trend](trend === "converging" ? text : `${text} ${trend}`)
}

function spending(run: Run, { panes }: Live): { tokens: number; cost: number | null } {
  const usages = [run.usage, ...panes.values().flatMap(({ usage }) => (usage ? [usage] : []))]
  return {
    tokens: usages.reduce((sum, used) => sum + used.input + used.cacheRead + used.cacheWrite + used.output, 0),
    cost: usages.some(({ costUsd }) => costUsd === null)
      ? null
      : usages.reduce((sum, used) => sum + (used.costUsd ?? 0), 0),
  }
}
