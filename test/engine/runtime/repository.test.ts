import { expect, test } from "bun:test"
import { join } from "node:path"
import { outcomeOf } from "../../../src/engine/rules/outcome.ts"
import { act, openEngine, PLAN, QUEUE } from "../../support/engine.ts"
import { answer, fixer, reply, tool, turns } from "../../support/model-server.ts"

const NAMES_MISSING_FILE = { "plan.md": `${PLAN}\nModify \`src/mail/outbox.ts\` to log each send.\n` }
const THAT_FILE = { "src/mail/outbox.ts": "export {}\n" }

test("a resume sees that a missing file has been created", async () => {
  await using engine = await openEngine({}, NAMES_MISSING_FILE)
  expect((await engine.review()).status).toBe("blocked")
  engine.repo.write(THAT_FILE)
  expect((await engine.resume()).status).toBe("passed")
})

test("no fixer is sent after a missing file that was created during triage", async () => {
  await using engine = await openEngine({}, NAMES_MISSING_FILE)
  const session = await engine.start({ interactive: true })
  await session.settled()
  engine.repo.write(THAT_FILE)
  await act(session, { type: "close-triage" })
  expect(outcomeOf(session.run).status).toBe("passed")
  expect(engine.model.asked("fixer")).toEqual([])
})

test("an agent can read a plan that lies outside the repository, and nothing beside it", async () => {
  await using engine = await openEngine()
  const [path, other] = ["outside.md", "other.md"].map((name) => join(engine.repo.env.HOME, name))
  await Promise.all([Bun.write(path, "# Elsewhere\n"), Bun.write(other, "# Private\n")])
  engine.model.scripts.structural = turns(reply([path, other].map((at) => tool("read_file", { path: at }))), answer())
  await engine.review({}, { target: { ...engine.target, path } })
  const results = JSON.stringify(engine.model.calls.map((call) => call.results))
  expect(results).toContain("# Elsewhere")
  expect(results).not.toContain("# Private")
})

test("a pause after an edit that fits nowhere says so, whatever the fixer claims", async () => {
  await using engine = await openEngine({ structural: [answer(QUEUE)], fixer: fixer([QUEUE, "no such text", "x"]) })
  const { reason } = await engine.review({ fix: true })
  expect(reason).toStartWith("The fixer changed nothing, since its edit was refused: ")
})
