import { expect, test } from "bun:test"
import { existsSync, readFileSync } from "node:fs"
import { join } from "node:path"
import { addWorktree, dropWorktree } from "../../../src/engine/diff/worktree.ts"
import { checkPlan } from "../../../src/engine/plan/checks/index.ts"
import { runLookup } from "../../../src/engine/tools/lookups.ts"
import { makeRepo } from "../../support/repo.ts"
import { change } from "./change.ts"

/** A repository with a submodule in `libs/shared`, whose sparse checkout omits `billing`. */
async function partial() {
  const repo = await makeRepo({ "src/export.ts": "src\n", "billing/export.ts": "billing\n" })
  await using library = await makeRepo({ "queue.ts": "first\n" })
  repo.git("-c", "protocol.file.allow=always", "submodule", "-q", "add", library.root, "libs/shared")
  repo.commit()
  repo.commit({ "src/new.ts": "new\n" })
  repo.git("sparse-checkout", "set", "src", "libs")
  return repo
}
const textsIn = (folder) =>
  ["billing/export.ts", "libs/shared/queue.ts"].map((path) => readFileSync(join(folder, path), "utf8"))

test("a committed range is read whole, with each submodule as it was then", async () => {
  await using repo = await partial()
  expect(textsIn((await change(repo.root, "HEAD^!")).target.folder())).toEqual(["billing\n", "first\n"])
  repo.write({ "libs/shared/queue.ts": "second\n" })
  repo.git("-C", "libs/shared", "commit", "-qam", "Change the queue")
  repo.commit()
  expect(textsIn((await change(repo.root, "HEAD~1^!")).target.folder())).toEqual(["billing\n", "first\n"])
})

test("a new worktree is whole and clean, and the user's checkout stays sparse", async () => {
  await using repo = await partial()
  const worktree = await addWorktree(repo.root, { title: "Retry" })
  expect(textsIn(worktree.folder)).toEqual(["billing\n", "first\n"])
  expect(repo.git("-C", worktree.folder, "status", "--porcelain")).toBe("")
  expect(repo.git("sparse-checkout", "list")).toBe("libs\nsrc\n")
  await dropWorktree(repo.root, worktree)
  expect(existsSync(worktree.folder)).toBe(false)
})

test("a path that is not checked out is not missing, and a tracked one can be read", async () => {
  await using repo = await partial()
  repo.git("submodule", "-q", "deinit", "--all")
  const text = "# Plan\n\nModify `billing/export.ts`.\n\nModify `libs/shared/export.ts`.\n\nModify `billing/gone.ts`.\n"
  const { findings } = await checkPlan(repo.root, [{ path: "plan.md", text }], [])
  expect(findings.filter(({ rule }) => rule === "missing-path").map(({ subject }) => subject)).toEqual([
    "billing/gone.ts",
  ])
  const lookup = { name: "read_file", input: { path: "billing/export.ts" } }
  const read = await runLookup({ root: repo.root, hidden: [] }, lookup, new AbortController().signal)
  expect(read.text).toBe("1\tbilling\n")
})

test("files outside a sparse checkout are listed and searched, but secrets are not", async () => {
  await using repo = await makeRepo({ "src/a.ts": "rate\n", "billing/tax.ts": "rate\n", "billing/.env": "rate\n" })
  repo.git("sparse-checkout", "set", "--sparse-index", "src")
  const look = async (name, input) =>
    (await runLookup({ root: repo.root, hidden: [] }, { name, input }, new AbortController().signal)).text
  expect(await look("list_files", {})).toBe("billing/tax.ts\nsrc/a.ts")
  expect(await look("list_files", { path: "billing" })).toBe("billing/tax.ts")
  expect(await look("search", { pattern: "rate" })).toBe("src/a.ts:1: rate\nbilling/tax.ts:1: rate")
  expect(await look("search", { pattern: "rate", path: "billing/tax.ts" })).toBe("billing/tax.ts:1: rate")
  expect(await look("search", { pattern: "rate", path: "nowhere" })).toContain("does not exist")
  expect(existsSync(join(repo.root, "billing"))).toBe(false)
})
