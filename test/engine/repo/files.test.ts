import { expect, test } from "bun:test"
import { existsSync, rmSync } from "node:fs"
import { join } from "node:path"
import { listFiles } from "../../../src/engine/repo/files.ts"
import { makeRepo } from "../../support/repo.ts"

test("tracked and new files of any name are listed, deleted and ignored ones are not", async () => {
  await using repo = await makeRepo({ "gone.ts": "", "kept.log": "", "計画\t1.md": "" })
  repo.write({ ".gitignore": "*.log\n", "new.log": "", "two\nlines": "" })
  rmSync(join(repo.root, "gone.ts"))
  expect(await listFiles(repo.root)).toEqual([".gitignore", "kept.log", "two\nlines", "計画\t1.md"])
})

test("it works outside git and before the first commit", async () => {
  await using repo = await makeRepo({ ".gitignore": "out\n", "out/a": "", "src/a": "" }, { git: false })
  expect(await listFiles(repo.root)).toEqual([".gitignore", "src/a"])
  repo.git("init")
  expect(await listFiles(repo.root)).toEqual([".gitignore", "src/a"])
})

test("the files of a repository within are listed, whether it is tracked or not", async () => {
  await using repo = await makeRepo({ a: "" })
  repo.git("clone", ".", "inner")
  expect(await listFiles(repo.root)).toEqual(["a", "inner/a"])
  repo.commit()
  expect(await listFiles(repo.root)).toEqual(["a", "inner/a"])
})

test("the repository's config cannot run a command", async () => {
  await using repo = await makeRepo({ a: "" })
  const mark = join(repo.home, "ran")
  repo.git("config", "core.fsmonitor", `touch ${mark} #`)
  expect(await listFiles(repo.root)).toEqual(["a"])
  expect(existsSync(mark)).toBe(false)
  repo.git("status")
  expect(existsSync(mark)).toBe(true)
})
