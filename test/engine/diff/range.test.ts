import { describe, expect, test } from "bun:test"
import { existsSync, readFileSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { workingDiff } from "../../../src/engine/diff/resolve.ts"
import { diffTarget } from "../../../src/engine/diff/target.ts"
import { makeRepo } from "../../support/repo.ts"
import { change, head } from "./change.ts"

async function onFeature(trunk = "main") {
  const repo = await makeRepo({ "old.ts": "old\n" })
  repo.git("branch", "-m", trunk)
  repo.git("switch", "-qc", "feature")
  repo.commit({ "a.ts": "a\n" }, "Add a")
  return repo
}

function clone(repo, ...flags) {
  const root = join(repo.home, "clone")
  repo.git("clone", "-q", ...flags, `file://${repo.root}`, root)
  return { root, git: (...args) => repo.git("-C", root, ...args) }
}

describe("an inferred range", () => {
  test("is the branch with its uncommitted work, and not what the base has gained since", async () => {
    await using repo = await onFeature()
    const base = head(repo, "main")
    repo.git("switch", "-q", "main")
    repo.commit({ "later.ts": "later\n" })
    repo.git("switch", "-q", "feature")
    repo.write({ "staged.ts": "s\n", "untracked.ts": "u\n", "old.ts": "edited\n" })
    repo.git("add", "staged.ts")
    const found = await change(repo.root)
    expect(found).toMatchObject({
      base,
      label: "feature vs main",
      paths: ["a.ts", "old.ts", "staged.ts", "untracked.ts"],
    })
    expect(found.context).toContain("Add a")
  })

  test("is the uncommitted work on the default branch, and empty without any", async () => {
    await using repo = await onFeature()
    repo.git("switch", "-q", "main")
    expect((await change(repo.root)).snapshot).toMatchObject({ documents: [], diff: { files: [] } })
    repo.write({ "new.ts": "n\n" })
    expect(await change(repo.root)).toMatchObject({ label: "uncommitted work on main", paths: ["new.ts"] })
  })

  test.each(["origin/main", "main"])("starts at the later base when %s is stale", async (stale) => {
    await using repo = await makeRepo()
    const early = head(repo)
    repo.commit({ "landed.ts": "l\n" })
    const late = head(repo)
    repo.git("switch", "-qc", "feature")
    repo.commit({ "a.ts": "a\n" })
    repo.git("update-ref", "refs/remotes/origin/main", stale === "main" ? late : early)
    repo.git("update-ref", "refs/heads/main", stale === "main" ? early : late)
    expect(await change(repo.root)).toMatchObject({ base: late, paths: ["a.ts"] })
  })

  test.each(["master", "trunk", "develop", "production"])("finds a default branch named %s", async (name) => {
    await using repo = await onFeature(name)
    repo.git("branch", "another")
    expect(await change(repo.root)).toMatchObject({ label: `feature vs ${name}`, paths: ["a.ts"] })
    repo.git("switch", "-q", name)
    expect((await change(repo.root)).paths).toEqual([])
  })

  test("is not misled by a main that lingers beside master", async () => {
    await using repo = await onFeature("master")
    repo.git("branch", "main", "master")
    repo.git("branch", "-f", "master")
    repo.commit({ "b.ts": "b\n" })
    expect(await change(repo.root)).toMatchObject({ label: "feature vs master", paths: ["b.ts"] })
  })

  test("follows the remote's own default, and a nearer develop", async () => {
    await using repo = await onFeature("release/live")
    repo.git("branch", "main", "feature")
    repo.git("switch", "-q", "release/live")
    const copy = clone(repo)
    copy.git("switch", "-q", "feature")
    expect(await change(copy.root)).toMatchObject({ label: "feature vs release/live", paths: ["a.ts"] })
    copy.git("branch", "develop")
    writeFileSync(join(copy.root, "b.ts"), "b\n")
    copy.git("add", "b.ts")
    copy.git("commit", "-qm", "Add b")
    expect(await change(copy.root)).toMatchObject({ label: "feature vs develop", paths: ["b.ts"] })
  })

  test("holds on a detached head and in a linked worktree", async () => {
    await using repo = await onFeature()
    repo.git("switch", "-q", "--detach")
    expect((await change(repo.root)).paths).toEqual(["a.ts"])
    const linked = join(repo.home, "linked")
    repo.git("worktree", "add", "-q", linked, "feature")
    writeFileSync(join(linked, "b.ts"), "b\n")
    expect(await change(linked)).toMatchObject({ label: "feature vs main", paths: ["a.ts", "b.ts"] })
  })

  test("holds in a shallow clone, unless the history that it needs is missing", async () => {
    await using repo = await onFeature()
    repo.git("switch", "-q", "main")
    const copy = clone(repo, "--depth=1", "--no-single-branch")
    writeFileSync(join(copy.root, "b.ts"), "b\n")
    expect((await change(copy.root)).paths).toEqual(["b.ts"])
    copy.git("switch", "-q", "feature")
    await expect(change(copy.root)).rejects.toThrow("git fetch --unshallow")
    await expect(change(copy.root, "HEAD^!")).rejects.toThrow("shallow")
    expect((await change(copy.root, "origin/main..HEAD")).paths).toEqual(["a.ts"])
  })

  test.each(["sha1", "sha256"])("is everything before a first commit, with %s ids", async (format) => {
    await using repo = await makeRepo({ "a.ts": "a\n" }, { git: false })
    repo.git("init", "-q", `--object-format=${format}`)
    expect((await change(repo.root)).paths).toEqual(["a.ts"])
    repo.commit()
    expect((await change(repo.root, "HEAD^!")).paths).toEqual(["a.ts"])
    await expect(change(repo.root, "HEAD~1..HEAD")).rejects.toThrow("COMMIT^!")
  })

  test("is not read from another branch", async () => {
    await using repo = await onFeature()
    const { target } = await change(repo.root)
    repo.git("switch", "-q", "main")
    await expect(target.read()).rejects.toThrow("git checkout feature")
  })
})

describe("an explicit range", () => {
  test.each(["main..feature", "main...feature", "feature^!"])("%s is read at its end commit", async (range) => {
    await using repo = await onFeature()
    repo.git("switch", "-q", "main")
    repo.commit({ "a.ts": "another a\n", "old.ts": "newer\n", "later.ts": "l\n" })
    const { paths, snapshot, target } = await change(repo.root, range)
    expect([paths, snapshot.documents]).toEqual([["a.ts"], [{ path: "a.ts", text: "a\n" }]])
    expect(readFileSync(join(target.folder(), "old.ts"), "utf8")).toBe("old\n")
    expect(existsSync(join(target.folder(), "later.ts"))).toBe(false)
    expect(await target.whyUnfixable()).toContain("not what is checked out")
  })

  test("that is checked out leaves uncommitted work aside, and follows later edits", async () => {
    await using repo = await onFeature()
    repo.write({ "old.ts": "uncommitted\n", "notes.ts": "n\n" })
    const { paths, target, snapshot } = await change(repo.root, "main..")
    expect([paths, await target.whyUnfixable()]).toEqual([["a.ts"], undefined])
    expect(target.refuseEdit("old.ts", snapshot)).toContain("uncommitted work")
    repo.write({ "a.ts": "mended\n" })
    expect((await target.read()).documents).toEqual([{ path: "a.ts", text: "mended\n" }])
    const seen = ["a.ts", "old.ts"].map((path) => readFileSync(join(target.folder(), path), "utf8"))
    expect(seen).toEqual(["mended\n", "old\n"])
  })

  test("cannot be fixed where one of its own files has changed since", async () => {
    await using repo = await onFeature()
    repo.write({ "a.ts": "uncommitted\n" })
    const { snapshot, target } = await change(repo.root, "main..HEAD")
    expect(snapshot.documents[0].text).toBe("a\n")
    expect(await target.whyUnfixable()).toContain("a.ts has changed")
  })

  test("of one name compares the working tree with it", async () => {
    await using repo = await onFeature()
    repo.write({ "b.ts": "b\n" })
    expect((await change(repo.root, "HEAD")).paths).toEqual(["b.ts"])
    expect((await change(repo.root, "main")).paths).toEqual(["a.ts", "b.ts"])
  })
})

test("a working diff takes a plan from outside the repository", async () => {
  await using repo = await onFeature()
  const plan = join(repo.home, "plan.md")
  writeFileSync(plan, "# Plan\n\n### Task 1: Add a\n")
  const { diff } = await diffTarget(repo.root, await workingDiff(repo.root, head(repo, "main"), plan)).read()
  expect(diff.tasks).toEqual([{ id: "1", title: "Add a", path: plan, line: 3 }])
})
