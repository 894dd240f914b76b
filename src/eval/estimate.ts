import { priced, type Tokens } from "../backends/price.ts"
import { ESTIMATE_SPREAD, typicalTokens } from "../backends/typical-use.ts"
import { whyUncounted } from "../engine/agents/describe.ts"
import { dollars } from "../engine/base/money.ts"
import { count } from "../engine/base/text/printable.ts"
import type { ModelArm } from "./arms/arm.ts"
import { type ArmAgent, type ArmSetup, VERIFIER } from "./arms/setup.ts"
import type { EvalCase } from "./cases.ts"

const VERIFIERS = 2

/** One review to run: one model arm on one case. */
export interface Trial {
  one: EvalCase
  arm: ModelArm
}

function tokensOf({ plan, files }: EvalCase): Tokens {
  return typicalTokens(
    Buffer.byteLength(plan),
    files.reduce((sum, { bytes }) => sum + bytes, 0),
  )
}

/** Describes the likely cost and the spend limit, for the user to read before confirming. */
export function describeCost(trials: Trial[], { agents, maxCost }: ArmSetup): string[] {
  const calls = trials.flatMap(({ one, arm }) =>
    agents[arm]
      .filter(({ role, isCustom }) => !isCustom || one.reviewers.includes(role))
      .flatMap((agent) =>
        Array.from({ length: agent.role === VERIFIER ? VERIFIERS : 1 }, () => ({ agent, tokens: tokensOf(one) })),
      ),
  )
  const tokens = calls.reduce(
    (sum, call) => sum + call.tokens.cacheWrite + call.tokens.cacheRead + call.tokens.output,
    0,
  )
  const size = `about ${count(calls.length, "agent")} and ${Number(tokens.toPrecision(2)).toLocaleString("en")} tokens`
  const costs = calls.map(({ agent, tokens }) => priced(tokens, agent.price).costUsd)
  const cost = costs.reduce<number>((sum, one) => sum + (one ?? 0), 0)
  const used = calls.map(({ agent }) => agent)
  const uncounted = used
    .filter(({ billing }) => billing !== "free")
    .map(whyUncounted)
    .find(Boolean)
  const limit = uncounted
    ? `--max-cost cannot stop it: ${uncounted}.`
    : `No request is sent once this command has spent ${dollars(maxCost)}${cost > maxCost ? ", so it will likely stop short; raise --max-cost" : " (--max-cost)"}.`

  if (used.every(({ billing }) => billing === "free")) return [`Likely cost: nothing, for ${size}.`]
  if (costs.includes(null)) return [`Likely cost: unknown, for ${size}.`, limit]
  const range = `${dollars(cost / ESTIMATE_SPREAD)} to ${dollars(cost * ESTIMATE_SPREAD)}`
  return [`Likely cost: ${range}${paidBy(used)}, for ${size}. This is a rough estimate.`, limit]
}

function paidBy(agents: ArmAgent[]): string {
  return agents.some(({ billing }) => billing === "subscription") ? " at list prices, out of your subscription" : ""
}
