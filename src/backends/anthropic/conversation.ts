import { count } from "../../engine/base/text/printable.ts"
import type { AgentResult } from "../../engine/schema/backend.ts"
import { AnswerValidator, type ToolReply } from "../../engine/tools/answer-validator.ts"
import { describeLookup, runLookup, type ToolResult } from "../../engine/tools/lookups.ts"
import { Shell } from "../../engine/tools/shell.ts"
import { incomplete } from "../failures.ts"
import { clientFor } from "./client.ts"
import { type Exchange, requestFor, textBlocks, type UserBlock } from "./request.ts"
import { ModelResponse } from "./response.ts"
import { type Context, send } from "./send.ts"
import { WebSearch } from "./web-search.ts"

export const MAX_TURNS = 40
const WARNED_TURNS = 4
const NEARLY_FULL = 0.8
const MAX_LOOKUPS = 30
const WRAP_UP = "Report what you have and call finish, or all of your work is lost."

const OUT_OF_TURNS = incomplete(`The agent did not finish within ${MAX_TURNS} turns`)

function repairNote(fault: string): string {
  const how = "Send every call that was not recorded again, corrected, and end with finish. Recorded calls stand."
  return `That response cannot be used: ${fault}. You have one chance to repair it. ${how}`
}

function warning({ model }: Context, { tokens }: ModelResponse, turnsLeft: number): string {
  if (turnsLeft <= WARNED_TURNS) return `You have ${count(turnsLeft, "response")} left. ${WRAP_UP}`
  const used = tokens.input + tokens.cacheRead + tokens.cacheWrite + tokens.output
  return model.contextTokens && used > model.contextTokens * NEARLY_FULL
    ? `Your context is nearly full. ${WRAP_UP}`
    : ""
}

function resultsOf({ call, hooks }: Context, shell: Shell, replies: ToolReply[]): Promise<ToolResult[]> {
  let lookups = 0
  return Promise.all(
    replies.map((reply) => {
      if ("text" in reply) return reply
      if (++lookups > MAX_LOOKUPS)
        return { text: `Not run: at most ${MAX_LOOKUPS} look-ups a response.`, isError: true }
      if (reply.name === "run_command") return shell.run(reply.input.command)
      hooks.onActivity({ kind: "tool", line: describeLookup(reply) })
      return runLookup(call, reply, hooks.signal)
    }),
  )
}

/** While a search is pending the API takes only tool results, so a note then rides on the last of them. */
function userTurn({ calls, hasSearchPending }: ModelResponse, results: ToolResult[], notes: string[]): UserBlock[] {
  const rides = hasSearchPending && results.length > 0
  const blocks = results.map(({ text, isError }, at): UserBlock => {
    const content = [text, ...(rides && at === results.length - 1 ? notes.filter(Boolean) : [])].join("\n\n")
    return { type: "tool_result", tool_use_id: calls[at]?.id ?? "", content: content.toWellFormed(), is_error: isError }
  })
  return rides ? blocks : [...blocks, ...textBlocks(...notes)]
}

/** One agent's conversation, from its instructions to its answer. History is only ever appended to. */
export async function converse(setting: Omit<Context, "client" | "prefix">): Promise<AgentResult> {
  const { call, hooks, model } = setting
  const prefix = Bun.hash(
    [model.id, call.probes?.commands, call.probes?.web, call.system, ...call.shared].join("\0"),
  ).toString()
  const context = { ...setting, prefix, client: clientFor(setting.endpoint, setting.timing.idle) }
  const validator = new AnswerValidator(call)
  const shell = new Shell(call, hooks, setting.timing.command)
  const web = new WebSearch(setting)
  const history: Exchange[] = []
  let hasCalled = false
  for (let turnsLeft = MAX_TURNS - 1; ; turnsLeft--) {
    const ask = (): ReturnType<typeof send> => send(context, requestFor(call, model, history, web.isOffered))
    let response = await ask()
    if (!(response instanceof ModelResponse) && history.length === 0 && web.withdraws(response)) response = await ask()
    if (!(response instanceof ModelResponse)) return { ok: false, failure: response }
    web.note(response)
    const { calls, stopReason } = response
    const isPaused = stopReason === "pause_turn"
    if (isPaused && calls.length === 0) {
      if (turnsLeft === 0) return OUT_OF_TURNS
      history.push({ said: response.content, replied: [] })
      continue
    }
    const ruling =
      (stopReason === "tool_use" || isPaused) && calls.length > 0 ? validator.calls(calls) : validator.prose(calls)
    if (ruling.kind === "complete") {
      web.conclude()
      return { ok: true, answer: ruling.answer, observed: [...shell.observed, ...web.observed] }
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

    const results = await resultsOf(context, shell, ruling.replies)
    const notes = [ruling.fault ? repairNote(ruling.fault) : "", warning(context, response, turnsLeft)]
    history.push({ said: response.content, replied: userTurn(response, results, notes) })
  }
}
