import { expect, test } from "bun:test"
import { chmodSync, existsSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { findProgram } from "../../../src/engine/repo/programs.ts"
import { story } from "../../cli/story.ts"
import { runCli, runJson } from "../../support/cli.ts"
import { answer, reply, tool, turns } from "../../support/model-server.ts"
import { makeRepo } from "../../support/repo.ts"
import { sandboxTest } from "../../support/sandbox.ts"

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

const PLANTED = '#!/bin/sh\necho "$0 $*" >> "$HOME/ran"\nexit 1\n'

test.each([["plan.md"], ["diff"]])("review-tui %s runs no git that the repository supplies", async (operand) => {
  await using app = await story({ others: turns(reply([tool("list_files", { path: "src" })]), answer()) })
  const { root, home, env, write, git } = app.repo
  write({ "bin/git": PLANTED, "src/backup.ts": "export const changed = 1\n", "inner/a.ts": "" })
  write({ ".gitmodules": '[submodule "inner"]\npath = inner\n', ".gitignore": "inner\n" })
  chmodSync(join(root, "bin/git"), 0o755)
  await git("init", "inner")
  const { status } = await app.json([operand], { env: { ...app.model.env, PATH: `bin:${root}/bin:${env.PATH}` } })
  expect([status, existsSync(join(home, "ran"))]).toEqual(["passed", false])
})

test("doctor starts no program on an interpreter that the repository supplies", async () => {
  await using repo = await makeRepo({ "bin/sh": PLANTED })
  repo.write({ "../bin/codex": "#!/usr/bin/env sh\necho 1.2.3\n" })
  for (const path of [join(repo.root, "bin/sh"), join(repo.home, "bin/codex")]) chmodSync(path, 0o755)
  const PATH = `${repo.root}/bin:${repo.home}/bin:${repo.env.PATH}`
  const { stdout } = await runCli(repo, ["doctor"], { env: { PATH } })
  expect(stdout).toContain("codex 1.2.3")
  expect(existsSync(join(repo.home, "ran"))).toBe(false)
})

sandboxTest("the sandbox is not started with the repository's bwrap", async () => {
  await using repo = await makeRepo({ "bin/bwrap": "#!/bin/sh\nexit 1\n" })
  chmodSync(join(repo.root, "bin/bwrap"), 0o755)
  expect(await runJson(repo, ["doctor"], { env: { PATH: `${repo.root}/bin:${repo.env.PATH}` } })).toMatchObject({
    sandbox: { available: true },
  })
})
