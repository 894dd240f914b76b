import { expect, test } from "bun:test"
import { claudeBackend } from "../../../src/backends/claude/backend.ts"
import { makeRepo } from "../../support/repo.ts"
import { answerOf } from "../anthropic/agent.ts"
import { caller } from "../program/caller.ts"
import { result } from "../program/stand-in.ts"

const asks = (request_id: string, message: object) =>
  JSON.stringify({
    type: "control_request",
    request_id,
    request: { subtype: "mcp_message", message: { jsonrpc: "2.0", ...message } },
  })

test("a command travels over standard input, and its time is not silence", async () => {
  await using repo = await makeRepo()
  const call = { id: 1, method: "tools/call", params: { name: "run_command", arguments: { command: "make" } } }
  const program = `${repo.home}/claude`
  const script = `#!/bin/sh
[ "$1" = --help ] && echo --input-format && exit
echo '${asks("first", { method: "notifications/initialized" })}'
echo '${asks("second", call)}'
head -n 3 > ../heard
echo '${JSON.stringify(result({ structured_output: { findings: [], summary: "" } }))}'
cat
`
  await Bun.write(program, script)
  Bun.spawnSync(["chmod", "+x", program])
  const { run } = caller(claudeBackend({ program, env: repo.env, timing: { idle: 1000, backOff: 1 } }), repo.root)
  const runCommand = (command: string) => Bun.sleep(1500).then(() => ({ text: `ran ${command}`, isError: false }))
  answerOf(await run({ runCommand }))
  expect(Bun.JSONL.parse(repo.read("../heard"))).toMatchObject([
    { type: "user", message: { content: expect.stringContaining("Role: skeptic") } },
    { response: { request_id: "first" } },
    {
      response: {
        request_id: "second",
        response: { mcp_response: { id: 1, result: { content: [{ text: "ran make" }] } } },
      },
    },
  ])
})
