import { expect, test } from "bun:test"
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { findProgram } from "../../../src/engine/repo/programs.ts"
import { makeRepo } from "../../support/repo.ts"

test("a program that the repository supplies is passed over, by whatever path it is reached", async () => {
  await using repo = await makeRepo({}, { git: false })
  const [planted, own, linked] = [join(repo.root, "bin"), join(repo.home, "bin"), join(repo.home, "links")] as const
  for (const folder of [planted, own, linked]) mkdirSync(folder)
  for (const folder of [planted, own]) writeFileSync(join(folder, "claude"), "#!/bin/sh\n", { mode: 0o755 })
  symlinkSync(join(planted, "claude"), join(linked, "claude"))
  symlinkSync(planted, join(repo.home, "alias"))
  const find = (root: string, ...folders: string[]) =>
    findProgram("claude", { HOME: repo.home, PATH: folders.join(":") }, root)

  const unsafe = ["", "bin", planted, linked, join(repo.home, "alias")]
  expect(find(repo.root, ...unsafe)).toBeUndefined()
  expect(find(repo.root, ...unsafe, own)).toBe(join(own, "claude"))
  expect(find(repo.home, own)).toBe(join(own, "claude"))
})
