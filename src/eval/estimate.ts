import { priced, type Tokens } from "../backends/price.ts"
import { whyUncounted } from "../engine/agents/describe.ts"
import { dollars } from "../engine/base/money.ts"
import { count } from "../engine/base/text/printable.ts"
import type { ModelArm } from "./arms/arm.ts"
import { type ArmAgent, type ArmSetup, VERIFIER } from "./arms/setup.ts"
import type { EvalCase } from "./cases.ts"

/** The token use of a typical agent. It is assumed, not measured, which is why the estimate is a wide range. */
const AGENT = { instructionTokens: 4000, mostReadTokens: 30_000, outputTokens: 4000, laterTurns: 3 }
const VERIFIERS = 2
const SPREAD = 2
const BYTES_PER_TOKEN = 4

/** One review to run: one model arm on one case. */
export interface Trial {
  one: EvalCase
  arm: ModelArm
}

function tokensOf({ plan, files }: EvalCase): Tokens {
  const read = Math.min(AGENT.mostReadTokens, files.reduce((sum, { bytes }) => sum + bytes, 0) / BYTES_PER_TOKEN)
  const prompt = AGENT.instructionTokens + Buffer.byteLength(plan) / BYTES_PER_TOKEN + read
  return { input: 0, cacheWrite: prompt, cacheRead: prompt * AGENT.laterTurns, output: AGENT.outputTokens }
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
  const range = `${dollars(cost / SPREAD)} to ${dollars(cost * SPREAD)}`
  return [`Likely cost: ${range}${paidBy(used)}, for ${size}. This is a rough estimate.`, limit]
}

function paidBy(agents: ArmAgent[]): string {
  return agents.some(({ billing }) => billing === "subscription") ? " at list prices, out of your subscription" : ""
}
