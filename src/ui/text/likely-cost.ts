import { priced } from "../../backends/price.ts"
import { ESTIMATE_SPREAD, typicalTokens } from "../../backends/typical-use.ts"
import { dollars } from "../../engine/base/money.ts"
import type { BackendInfo } from "../../engine/schema/backend.ts"
import type { Run } from "../../engine/schema/state.ts"
import { isReviewed } from "../../engine/state/select.ts"

/** Estimates what the first round's reviewers will cost. It is empty once they have answered, or without a price. */
export function likelyCost(run: Run, backend: BackendInfo | undefined): string {
  const [round, second] = run.rounds
  if (!round || second || isReviewed(run, round) || backend?.billing !== "per token" || !backend.price) return ""
  const { documents, diff } = round.snapshot
  const bytes = diff
    ? Buffer.byteLength(diff.files.flatMap(({ hunks }) => hunks.flatMap(({ lines }) => lines)).join("\n"))
    : documents.reduce((sum, { text }) => sum + Buffer.byteLength(text), 0)
  const parts = new Set(round.slots.map(({ part }) => part)).size
  const cost = round.slots.length * (priced(typicalTokens(bytes / parts), backend.price).costUsd ?? 0)
  return `likely ${dollars(cost / ESTIMATE_SPREAD)}–${dollars(cost * ESTIMATE_SPREAD)}`
}
