import type { AgentCall, CallHooks } from "../../../src/engine/schema/backend.ts"
import { openAgent } from "../../backends/anthropic/agent.ts"
import { answer, type Json, reply, tool, turns } from "../../support/model-server.ts"
import { withEnvironment } from "../../support/sandbox.ts"

/** An agent that runs commands through the real back end. Its repository lies in the home folder. */
export async function openCritic(timeoutMs = 20_000) {
  const agent = await openAgent([], { command: timeoutMs })
  const home = withEnvironment({ HOME: agent.repo.home })
  const caveats: string[] = []

  async function run(commands: string[], hooks: Partial<CallHooks> = {}, call: Partial<AgentCall> = {}) {
    agent.model.scripts.others = turns(reply(commands.map((command) => tool("run_command", { command }))), answer())
    const result = await agent.run(
      { probes: { commands: true, web: false }, ...call },
      { onCaveat: (caveat) => caveats.push(caveat), ...hooks },
    )
    const shown: string[] = agent.model.calls
      .at(-1)
      ?.body.messages.at(-1)
      .content.map((block: Json) => block.content)
    return { result, shown, observed: result.ok ? result.observed : [] }
  }

  return {
    ...agent,
    run,
    caveats,
    async [Symbol.asyncDispose]() {
      home[Symbol.dispose]()
      await agent[Symbol.asyncDispose]()
    },
  }
}

/** A `sleep` that can be told from all others in the list of processes. */
export function sleeper() {
  const command = `sleep 600.${Math.floor(Math.random() * 1e9)}`
  const running = () =>
    Bun.spawnSync(["ps", "-axo", "args"])
      .stdout.toString()
      .split("\n")
      .filter((line) => line.trim() === command).length
  async function until(count: number) {
    while (running() !== count) await Bun.sleep(10)
    return count
  }
  return { command, until }
}
