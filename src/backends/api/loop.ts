import { count } from "../../engine/base/text/printable.ts"
import type { AgentResult, ToolResult } from "../../engine/schema/backend.ts"
import { AnswerValidator, type ToolReply } from "../../engine/tools/answer-validator.ts"
import { toolsFor } from "../../engine/tools/catalogue.ts"
import { describeLookup, runLookup } from "../../engine/tools/lookups.ts"
import { incomplete } from "../failures.ts"
import type { Tokens } from "../price.ts"
import type { HistoryMessage } from "./provider.ts"
import { type LoopContext, send } from "./send.ts"
import { WebSearch } from "./web-search.ts"

export const MAX_TURNS = 40
const WARNED_TURNS = 4
const NEARLY_FULL = 0.8
const MAX_LOOKUPS = 30
const WRAP_UP =
  "Report what you have and call finish, or all of your work is lost. If your review is incomplete, say so in the summary."

const NO_COMMANDS = { text: "Not run: you cannot run commands in this job. Go on by reading.", isError: true }
const OUT_OF_TURNS = incomplete(`The agent did not finish within ${MAX_TURNS} turns`)

function repairNote(fault: string): string {
  const how =
    "Send every call that was not recorded again, corrected. Recorded calls stand. Call finish only once you need no more results."
  return `That response cannot be used: ${fault}. You have one chance to repair it. ${how}`
}

type Limit = "turns" | "context"

/** Says which limit the agent is close to, if any. */
function limitInSight({ model }: LoopContext, tokens: Tokens, turnsLeft: number): Limit | undefined {
  if (turnsLeft <= WARNED_TURNS) return "turns"
  const used = tokens.input + tokens.cacheRead + tokens.cacheWrite + tokens.output
  return model.contextTokens && used > model.contextTokens * NEARLY_FULL ? "context" : undefined
}

function limitWarning(limit: Limit, turnsLeft: number): string {
  return `${limit === "turns" ? `You have ${count(turnsLeft, "response")} left` : "Your context is nearly full"}. ${WRAP_UP}`
}

/** Runs the look-ups and commands of one response, and returns a result for each call. */
function runTools({ call, hooks }: LoopContext, replies: ToolReply[]): Promise<ToolResult[]> {
  let lookups = 0
  return Promise.all(
    replies.map((reply) => {
      if ("text" in reply) return reply
      if (++lookups > MAX_LOOKUPS)
        return { text: `Not run: at most ${MAX_LOOKUPS} look-ups a response.`, isError: true }
      if (reply.name === "run_command") return call.runCommand?.(reply.input.command) ?? NO_COMMANDS
      hooks.onActivity({ kind: "tool", line: describeLookup(reply) })
      return runLookup(call, reply, hooks.signal)
    }),
  )
}

/**
 * Runs one agent from its instructions to its answer: it sends the history, checks the response, runs the tools that
 * the response asks for, and repeats. The history is only appended to, so that the cache keeps serving it.
 */
export async function runAgentLoop(context: LoopContext): Promise<AgentResult> {
  const { call, hooks, model } = context
  const { system, shared, instructions } = call
  const prompt = { model, system, shared, instructions, tools: toolsFor(call) }
  const cacheKey = Bun.hash([model.id, Boolean(call.runCommand), call.web, system, ...shared].join("\0")).toString()
  const validator = new AnswerValidator(call)
  const web = new WebSearch(context)
  const history: HistoryMessage[] = []
  const ask = (): ReturnType<typeof send> => send(context, { ...prompt, history, webSearch: web.isOffered }, cacheKey)
  let hasCalled = false
  let nearLimit: Limit | undefined
  for (let turnsLeft = MAX_TURNS - 1; ; turnsLeft--) {
    let outcome = await ask()
    // Only the first request can go again without web search, since the tools cannot change later.
    if ("kind" in outcome && history.length === 0 && web.withdrawIfRefused(outcome)) outcome = await ask()
    if ("kind" in outcome) return { ok: false, failure: outcome }
    const { response, end } = outcome
    const { calls } = response
    web.record(response)
    history.push({ role: "assistant", text: end.text, calls, vendorData: end.vendorData })
    const isPaused = end.stop === "paused"
    if (isPaused && calls.length === 0) {
      if (turnsLeft === 0) return OUT_OF_TURNS
      continue
    }
    const ruling =
      (end.stop === "tools" || isPaused) && calls.length > 0
        ? validator.calls(calls, end.text)
        : validator.prose(calls, end.text)
    if (ruling.kind === "complete") {
      web.reportCaveats()
      if (nearLimit && call.produces === "findings")
        hooks.onCaveat?.(
          `${call.role} was told to finish because it was running out of ${nearLimit}, so its review may be incomplete.`,
        )
      return { ok: true, answer: ruling.answer, observed: web.observed }
    }
    hasCalled ||= calls.length > 0
    if (ruling.kind === "failed") {
      const doubt =
        hasCalled || model.isKnown
          ? ""
          : `. ${model.id} called no tool: it or its chat template may have no tool calling`
      return incomplete(`No usable answer, even after a repair turn: ${ruling.why}${doubt}`)
    }
    if (turnsLeft === 0) return OUT_OF_TURNS
    if (ruling.fault) hooks.onActivity({ kind: "notice", line: `${ruling.fault}; asking for a repair` })

    const results = await runTools(context, ruling.replies)
    nearLimit = limitInSight(context, response.tokens, turnsLeft)
    const notes = [ruling.fault ? repairNote(ruling.fault) : "", nearLimit ? limitWarning(nearLimit, turnsLeft) : ""]
    history.push({
      role: "user",
      results: results.map((result, at) => ({ ...result, callId: calls[at]?.id ?? "" })),
      notes: notes.filter(Boolean),
    })
  }
}
