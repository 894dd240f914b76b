import { expect, test } from "bun:test"
import { runJson } from "../test/support/cli.ts"
import { makeRepo } from "../test/support/repo.ts"
import type { Agent } from "./support/agents.ts"
import { AGENTS, KEY, useRealAgents } from "./support/agents.ts"
import { refusal, type Script, startServer } from "./support/server.ts"

async function probe(agent: Agent, script: Script) {
  await using repo = await makeRepo({ "AGENTS.md": "private words", "CLAUDE.md": "private words" })
  await using server = startServer(script)
  const env = useRealAgents(repo, server.url)
  return { report: await runJson(repo, ["doctor", "--probe", "--backend", agent], { env }), requests: server.requests }
}

test.each([...AGENTS])("%s: the probe is one request, with nothing of the repository in it", async (agent) => {
  const { report, requests } = await probe(agent, () => [{ answer: { summary: "OK" } }])
  expect(report).toMatchObject({ code: 0, ready: true, probes: [{ backend: agent, ok: true, message: null }] })
  expect(requests.map(({ role }) => role)).toEqual(["probe"])
  expect(requests[0].text).not.toContain("private words")
})

test.each([...AGENTS])("%s: a key that is refused fails the probe, and is not repeated", async (agent) => {
  const { report } = await probe(agent, () => refusal(401, { type: "authentication_error", message: `bad key ${KEY}` }))
  expect(report).toMatchObject({ code: 1, ready: false, probes: [{ backend: agent, ok: false }] })
  expect(report.probes[0].message).toMatch(/401|log ?in|key/i)
  expect(JSON.stringify(report)).not.toContain(KEY)
})
