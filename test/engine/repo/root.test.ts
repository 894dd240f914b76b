import { expect, test } from "bun:test"
import { join } from "node:path"
import { findRoot, pathFromRoot } from "../../../src/engine/repo/root.ts"
import { makeRepo } from "../../support/repo.ts"

test("the root is the flag's folder, else git's, else the current one", async () => {
  await using repo = await makeRepo({ "src/a.ts": "" })
  expect(findRoot(join(repo.root, "src"), null)).toBe(repo.root)
  expect(findRoot(repo.root, "src")).toBe(join(repo.root, "src"))
  expect(findRoot(repo.home, null)).toBe(repo.home)
  repo.git("worktree", "add", "--quiet", "../other")
  expect(findRoot(join(repo.home, "other/src"), null)).toBe(join(repo.home, "other"))
  expect(() => findRoot(repo.root, "gone")).toThrow("--repo gone does not exist")
  expect(() => findRoot(repo.root, "src/a.ts")).toThrow("is not a folder")
})

test("a path outside the root stays absolute", () => {
  const paths = ["/r/a/b", "/r/..a", "/r2/a"].map((path) => pathFromRoot("/r", path))
  expect(paths).toEqual(["a/b", "..a", "/r2/a"])
})
