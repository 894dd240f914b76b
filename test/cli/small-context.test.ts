import { expect, test } from "bun:test"
import { join } from "node:path"
import { lines } from "../engine/diff/change.ts"
import { agents } from "../integrations/agent.ts"
import { answer, tool } from "../support/model-server.ts"

const CONTEXT_TOKENS = 16_000
const CODE = lines(2000)

const ROUTES = {
  async diff(world) {
    world.repo.write({ "big.ts": CODE })
    return world.json(["diff"])
  },
  async implement(world) {
    await world.json(["plan.md"])
    return world.json(["implement", "plan.md"])
  },
  async code_review(world) {
    world.repo.write({ "big.ts": CODE })
    return (await world.connect()).request({ type: "code_review", description: "Values", auto_dispatch: true })
  },
}

test.each(Object.keys(ROUTES))("%s gives a small model every line, in parts that fit", async (route) => {
  const write = tool("propose_edit", { finding: "", path: "big.ts", old: "", new: CODE })
  await using world = await agents({ coder: () => answer(write) })
  const config = `[backends.api]\nmodel = "small"\ncontext_tokens = ${CONTEXT_TOKENS}\n`
  await Bun.write(join(world.repo.env.XDG_CONFIG_HOME, "review-tui/config.toml"), config)
  expect((await ROUTES[route](world)).status).toBe("passed")
  const sent = world.model.asked("logic").map(({ text }) => text)
  expect(sent.join("\n").match(/\t\+export/g).length).toBe(2000)
  for (const text of sent) expect(text.length / 4).toBeLessThan(CONTEXT_TOKENS * 0.6)
})
