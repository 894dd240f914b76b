import { expect, test } from "bun:test"
import { join } from "node:path"
import { git, queryGit } from "../../../src/engine/repo/git.ts"
import { makeRepo } from "../../support/repo.ts"

test("in a partial clone a query never fetches, and reading a change does", async () => {
  await using repo = await makeRepo({ "a.txt": "one\n" })
  const clone = join(repo.home, "clone")
  await Bun.$`git config uploadpack.allowFilter true`.cwd(repo.root).env(repo.env)
  await Bun.$`git clone --quiet --no-checkout --filter=blob:none file://${repo.root} ${clone}`.env(repo.env)
  const show = ["cat-file", "blob", "HEAD:a.txt"]
  expect(await queryGit(clone, show)).toBeUndefined()
  expect(await git(clone, show)).toBe("one")
})
