import { expect } from "bun:test"
import { ANTHROPIC } from "../../../src/backends/anthropic/definition.ts"
import { type ApiTiming, apiBackend } from "../../../src/backends/api/backend.ts"
import type { Usage } from "../../../src/engine/schema/answer.ts"
import type { Activity, AgentCall, AgentResult, CallHooks } from "../../../src/engine/schema/backend.ts"
import { type Script, startModel } from "../../support/model-server.ts"
import { makeRepo } from "../../support/repo.ts"

export const KEY = "dummy-key-for-tests"

/** The back end against a scripted server, in a small repository. No request may be refused. */
export async function openAgent(others: Script, options: Partial<ApiTiming> & { model?: string } = {}) {
  const { model: named = null, ...timing } = options
  const model = startModel({ others })
  const repo = await makeRepo({ "plan.md": "# Plan\n", "src/a.ts": "one\ntwo\nthree\n" }, { git: false })
  const endpoint = { baseUrl: model.url, credential: { variable: "ANTHROPIC_API_KEY", value: KEY } } as const
  const backend = apiBackend({
    name: "api",
    definition: ANTHROPIC,
    endpoint,
    model: named,
    timing: { backOff: 1, ...timing },
  })
  const activity: Activity[] = []
  const usage: Usage[] = []

  function run({ role = "skeptic", ...call }: Partial<AgentCall> = {}, hooks: Partial<CallHooks> = {}) {
    const prompt = { system: "Be exact.", shared: ["Conventions.", "The plan."], instructions: `Role: ${role}\nGo.` }
    return backend.run(
      { key: role, role, produces: "findings", root: repo.root, hidden: [], ...prompt, ...call },
      {
        signal: new AbortController().signal,
        onActivity: (event) => activity.push(event),
        onUsage: (billed) => usage.push(billed),
        budget: () => 10,
        ...hooks,
      },
    )
  }

  return {
    model,
    repo,
    run,
    activity,
    usage,
    async [Symbol.asyncDispose]() {
      await model[Symbol.asyncDispose]()
      await repo[Symbol.asyncDispose]()
      expect(model.refused).toEqual([])
    },
  }
}

export function answerOf(result: AgentResult) {
  if (!result.ok) throw new Error(result.failure.message)
  return result.answer
}

export function failureOf(result: AgentResult) {
  if (result.ok) throw new Error("The call succeeded")
  return result.failure
}

export const titlesOf = (result: AgentResult) => answerOf(result).findings.map(({ title }) => title)
export const never = () => new Promise(() => {})
