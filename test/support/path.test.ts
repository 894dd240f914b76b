import { expect, test } from "bun:test"
import { chmodSync } from "node:fs"
import { join } from "node:path"
import { pathWithoutAgents } from "./path.ts"
import { makeRepo } from "./repo.ts"

test("a test finds no coding agent, but every program beside one", async () => {
  const names = ["claude", "codex", "neighbour"]
  await using repo = await makeRepo(Object.fromEntries(names.map((name) => [`bin/${name}`, "#!/bin/sh\n"])))
  for (const name of names) chmodSync(join(repo.root, "bin", name), 0o755)
  const PATH = pathWithoutAgents(`${join(repo.root, "bin")}:${process.env.PATH}`)
  const found = [...names, "bun", "git"].filter((name) => Bun.which(name, { PATH }))
  expect(found).toEqual(["neighbour", "bun", "git"])
})
