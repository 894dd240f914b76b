import { expect, test } from "bun:test"
import { mkdirSync, readdirSync, utimesSync } from "node:fs"
import { join } from "node:path"
import { sweepScratch } from "../../../src/engine/repo/scratch.ts"
import { makeRepo } from "../../support/repo.ts"

test("only the old folders of processes that are gone are swept", async () => {
  await using repo = await makeRepo({}, { git: false })
  const gone = Bun.spawnSync(["true"]).pid
  const kept = [`review-tui-scratch-${process.pid}-old`, `review-tui-scratch-${gone}-new`, "unrelated-old"]
  for (const name of [...kept, `review-tui-scratch-${gone}-old`]) {
    mkdirSync(join(repo.root, name))
    if (name.endsWith("old")) utimesSync(join(repo.root, name), 1, 1)
  }
  sweepScratch(repo.root)
  expect(readdirSync(repo.root).sort()).toEqual(kept.sort())
})
