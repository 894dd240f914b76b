import { expect, test } from "bun:test"
import { symlinkSync } from "node:fs"
import { join } from "node:path"
import { readConventions } from "../../../src/engine/repo/conventions.ts"
import { readCustomReviewers } from "../../../src/engine/repo/reviewers.ts"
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

test("the rules that a coding agent would load for the files are read", async () => {
  const loaded = {
    "CLAUDE.md": "See @docs/style.md, @.env, @../out.md and @logo.png. Not `@docs/code.md` or me@docs/code.md.\n",
    "docs/style.md": "@more.md\n",
    "docs/more.md": "@style.md again\n",
    ".claude/CLAUDE.md": "Own folder.\n",
    "src/AGENTS.md": "Nearer.\n",
    ".claude/rules/all/money.md": "Cents.\n",
    ".claude/rules/ts.md": '---\npaths:\n  - "src/**/*.{ts,tsx}"\n---\nTypes.\n',
  }
  await using repo = await makeRepo({
    ...loaded,
    ".claude/rules/sql.md": '---\npaths: "db/**, *.sql"\n---\nSQL.\n',
    "other/AGENTS.md": "Elsewhere.\n",
    "docs/code.md": "Code.\n",
    "logo.png": new Uint8Array(9),
    ".env": "KEY=1\n",
    "../out.md": "Out.\n",
  })
  const documents = await readConventions(repo.root, ["src/deep/new.ts"])
  expect(documents).toEqual(Object.entries(loaded).map(([path, text]) => ({ path, text })))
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
