import { expect, test } from "bun:test"
import { symlinkSync } from "node:fs"
import { join } from "node:path"
import { readConventions, readCustomReviewers } from "../../../src/engine/repo/conventions.ts"
import { makeRepo } from "../../support/repo.ts"

test("conventions come once each, and only from inside the repository", async () => {
  await using repo = await makeRepo(
    { "AGENTS.md": "Tabs.\r\n", ".review-tui/x": "", "../out.md": "Out." },
    { git: false },
  )
  symlinkSync("AGENTS.md", join(repo.root, "CLAUDE.md"))
  symlinkSync(join(repo.home, "out.md"), join(repo.root, ".review-tui/rules.md"))
  expect(await readConventions(repo.root)).toEqual([{ path: "AGENTS.md", text: "Tabs.\n" }])
})

test("each Markdown file of the reviewers' folder is a reviewer", async () => {
  await using repo = await makeRepo({}, { git: false })
  expect(await readCustomReviewers(repo.root)).toEqual([])
  for (const name of ["sql.md", "README.md", "notes.txt"]) repo.write({ [`.review-tui/reviewers/${name}`]: "Look.\n" })
  expect(await readCustomReviewers(repo.root)).toEqual([{ name: "sql", instructions: "Look." }])
})

test.each([
  ["sql.md", " \n", "is empty"],
  ["Fixer.md", "Look.", "reserved"],
  ["a,b.md", "Look.", "Rename it"],
])("the reviewer %s is refused", async (name, text, why) => {
  await using repo = await makeRepo({ [`.review-tui/reviewers/${name}`]: text }, { git: false })
  await expect(readCustomReviewers(repo.root)).rejects.toThrow(new RegExp(`${name}.*${why}`))
})
