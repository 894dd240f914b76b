import { describe, expect, test } from "bun:test"
import { join } from "node:path"
import { findRoot } from "../../../src/engine/repo/root.ts"
import { makeRepo } from "../../support/repo.ts"
import { change, head } from "./change.ts"

/** `feature` with one commit, on top of `parent` with one commit. */
async function stacked(parent, ...how) {
  const repo = await makeRepo({ "old.ts": "old\n" })
  repo.git("switch", "-qc", parent)
  repo.commit({ "theirs.ts": "t\n" })
  repo.git("switch", "-qc", "feature", ...how)
  repo.commit({ "mine.ts": "m\n" })
  return repo
}
const forget = (repo) => repo.git("reflog", "expire", "--expire=all", "--all")

describe("the base", () => {
  test.each([
    ["tracked", "team", ["--track", "team"], true],
    ["the branch's source", "part1", [], false],
    ["an integration branch", "dev", [], true],
    ["a release", "release/4", [], true],
  ])("is a nearer branch that is %s", async (_, parent, how, withoutReflog) => {
    await using repo = await stacked(parent, ...how)
    if (withoutReflog) forget(repo)
    expect(await change(repo.root)).toMatchObject({ label: `feature vs ${parent}`, paths: ["mine.ts"] })
  })

  test("leaves only uncommitted work on a new branch of a release", async () => {
    await using repo = await stacked("release/4")
    repo.git("switch", "-qc", "hotfix", "release/4")
    repo.write({ "fix.ts": "f\n" })
    expect((await change(repo.root)).paths).toEqual(["fix.ts"])
  })

  test("is not a backup, a pushed copy, or a branch that the work was merged into", async () => {
    await using repo = await stacked("part1")
    repo.git("init", "-q", "--bare", join(repo.home, "remote"))
    repo.git("remote", "add", "origin", join(repo.home, "remote"))
    repo.git("push", "-qu", "origin", "feature:me/other-name")
    repo.git("branch", "backup")
    repo.git("switch", "-qc", "staging", "main")
    repo.git("merge", "-q", "--no-ff", "--no-edit", "feature")
    repo.git("switch", "-q", "feature")
    repo.commit({ "more.ts": "m\n" })
    expect((await change(repo.root)).paths).toEqual(["mine.ts", "more.ts"])
  })

  test.each(["origin/main", "origin/main..HEAD", "origin/main...HEAD"])("%s needs history", async (range) => {
    await using repo = await stacked("part1")
    repo.git("switch", "-q", "main")
    repo.commit({ "newer.ts": "n\n" })
    const clone = join(repo.home, "clone")
    repo.git("clone", "-q", "--depth=1", "--no-single-branch", "--branch=feature", `file://${repo.root}`, clone)
    await expect(change(clone, range)).rejects.toThrow("git fetch --unshallow")
  })
})

describe("a run stays on its branch", () => {
  test.each([undefined, "part1..HEAD"])("even if another holds the same commit (range %s)", async (range) => {
    await using repo = await stacked("part1")
    const { target } = await change(repo.root, range)
    const tip = head(repo)
    repo.git("switch", "-qC", "main")
    await expect(target.commit([], "Fix\n\nReview-Run: 1")).rejects.toThrow("git checkout feature")
    if (range) expect(await target.whyUnfixable()).toContain("git checkout feature")
    else await expect(target.read()).rejects.toThrow("git checkout feature")
    expect(head(repo)).toBe(tip)
  })

  test("but uncommitted work may move to a new one, which gets no commit", async () => {
    await using repo = await stacked("part1")
    repo.git("switch", "-q", "main")
    repo.write({ "new.ts": "n\n" })
    const { target, snapshot } = await change(repo.root)
    repo.git("switch", "-qc", "fresh")
    expect((await target.read()).sha256).toBe(snapshot.sha256)
    await expect(target.commit([], "Fix")).rejects.toThrow("git checkout main")
    repo.git("switch", "-q", "main")
    repo.git("switch", "-q", "part1")
    await expect(target.read()).rejects.toThrow("git checkout main")
  })

  test("which may be renamed", async () => {
    await using repo = await stacked("part1")
    const { target, snapshot } = await change(repo.root)
    repo.git("branch", "-m", "better-name")
    expect((await target.read()).sha256).toBe(snapshot.sha256)
  })

  test("or on its detached head", async () => {
    await using repo = await stacked("part1")
    repo.git("switch", "-q", "--detach")
    const { target } = await change(repo.root)
    repo.git("switch", "-q", "feature")
    await expect(target.read()).rejects.toThrow("no longer checked out")
  })
})

test("a jj workspace is its own root, and is refused unless git shares it", async () => {
  await using repo = await makeRepo({ ".gitignore": "work/\n.jj/\n" })
  repo.write({ "outer.ts": "o\n", ".jj/repo/store": "", "work/.jj/repo": "../../.jj/repo", "work/src/a.ts": "a\n" })
  const root = findRoot(join(repo.root, "work/src"), null)
  expect(root).toBe(join(repo.root, "work"))
  await expect(change(root)).rejects.toThrow("jj workspace")
  expect((await change(repo.root)).paths).toEqual(["outer.ts"])
})
