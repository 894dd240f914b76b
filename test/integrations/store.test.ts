import { expect, test } from "bun:test"
import { readdirSync, statSync } from "node:fs"
import { join } from "node:path"
import { Conversations } from "../../src/integrations/conversation/store.ts"
import type { Json } from "../support/model-server.ts"
import { makeRepo } from "../support/repo.ts"
import { APPROVAL, agents, REVIEW } from "./agent.ts"

const FIXTURE = await Bun.file(join(import.meta.dir, "../fixtures/conversation-format-1.json")).text()
const { id } = JSON.parse(FIXTURE)

async function read(text: string) {
  await using repo = await makeRepo({ [`../state/review-tui/conversations/${id}.json`]: text }, { git: false })
  return new Conversations(repo.env).read(id)
}

test("a conversation of format 1 opens", async () => {
  const { turns, rounds, toldUpTo, run, request } = await read(FIXTURE)
  expect(turns.map(({ kind }) => kind)).toEqual(["submission", "verdict", "message"])
  expect([rounds, toldUpTo, run?.awaitingFix, request.result?.status]).toEqual([1, 2, ["F1"], "blocked"])
})

test("a decline that only an earlier release's conversation holds stands, also after the next request", async () => {
  const stored = await Bun.file(join(import.meta.dir, "../fixtures/conversation-format-1-declined.json")).json()
  await using world = await agents({}, { "plan.md": stored.request.documents[0].text })
  const save = (root: string) =>
    world.repo.write({ [`../state/review-tui/conversations/${stored.id}.json`]: JSON.stringify({ ...stored, root }) })
  const declined = { code: 1, reason: "You declined it in the inbox: Not this quarter" }
  save("/another/project")
  expect((await world.json(["status", "plan.md"])).reason).toBe("It has not been reviewed")
  save(world.repo.root)
  expect(await world.json(["status", "plan.md"])).toMatchObject(declined)

  const server = await world.connect()
  expect(await server.request({ ...REVIEW, conversation_id: stored.id })).toHaveProperty("review_approved")
  expect(new Conversations(world.repo.env).read(stored.id).request.answer).toBeNull()
  expect(await world.json(["status", "plan.md"])).toMatchObject(declined)
})

test("a newer or a damaged one is refused by name", async () => {
  await expect(read(FIXTURE.replace('"format":1', '"format":2'))).rejects.toThrow("Upgrade review-tui")
  await expect(read(FIXTURE.slice(0, 100))).rejects.toThrow(`${id}.json is damaged`)
})

test("requests are their owner's alone, and messages from several servers are all kept", async () => {
  await using world = await agents()
  const servers = await Promise.all([world.connect(["--wait", "0"]), world.connect()])
  const { conversation_id } = await servers[0].request(APPROVAL)
  const sent = await Promise.all(
    servers.flatMap((server) =>
      ["a", "b", "c", "d"].map((text) => server.call("conversation", { conversation_id, text })),
    ),
  )
  expect(new Set(sent.map((turn: Json) => turn.id)).size).toBe(8)
  expect((await servers[0].read(conversation_id)).turns).toHaveLength(9)

  const state = join(world.repo.home, "state/review-tui")
  const paths = ["", ...readdirSync(state, { recursive: true, encoding: "utf8" })]
  expect(paths.filter((path) => (statSync(join(state, path)).mode & 0o077) !== 0)).toEqual([])
})
