import { expect, test } from "bun:test"
import { chmodSync, rmSync } from "node:fs"
import { join } from "node:path"
import { credentialsFor } from "../../../src/integrations/forge/github/credentials.ts"
import { addressOf } from "../../../src/integrations/forge/remotes.ts"
import { answer } from "../../support/model-server.ts"
import { makeRepo } from "../../support/repo.ts"
import { TOKEN } from "./github-server.ts"
import { pullRequest, WAIT, ZERO } from "./story.ts"

test("a pull request is reviewed as pushed, and the clone stays as it was", async () => {
  await using it = await pullRequest({ logic: [answer(ZERO)] })
  it.repo.write({ "src/wait.ts": "my own unsaved work\n" })
  const state = () => it.repo.git("status", "--porcelain", "--branch") + it.repo.git("for-each-ref")
  const before = state()
  const report = await it.json(["pr", "7"])
  expect(report).toMatchObject({ code: 1, target: { files: ["src/wait.ts"], pull: { number: 7 } } })
  expect(it.model.calls[0].text).toContain("Slow exports hang.")
  expect(it.model.calls[0].text).not.toContain("unsaved work")
  expect([state(), it.github.requests]).toEqual([before, ["GET pulls/7"]])
  expect(await it.run(["resume", "--fix"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("as it was pushed"),
  })
})

test("the base's rules, reviewers, configuration and attributes apply", async () => {
  const rules = (word) => ({
    "AGENTS.md": `${word} conventions\n`,
    ".review-tui/reviewers/money.md": `${word} instructions\n`,
    ".review-tui/config.toml": `[diff]\nreviewers = ["${word === "strict" ? "money" : "design"}"]\n`,
  })
  const change = { ...rules("lax"), "src/wait.ts": WAIT, ".gitattributes": "src/wait.ts linguist-generated\n" }
  await using it = await pullRequest({}, change, rules("strict"))
  it.repo.write(rules("local"))
  const report = await it.json(["pr", "7"])
  expect(report.target.files).toEqual(expect.arrayContaining(["AGENTS.md", "src/wait.ts"]))
  expect(it.model.calls.map(({ role }) => role)).toEqual(["money"])
  const [{ text }] = it.model.calls
  expect(text).toMatch(/<conventions[^>]*>\nstrict conventions/)
  expect(text).toMatch(/Role: money.*strict instructions/s)
  expect(text).not.toMatch(/<conventions[^>]*>\nlax|local (conventions|instructions)/)
})

test("a pull request of plans alone gets a plan review, of all of them", async () => {
  const plans = {
    "docs/plans/a.md": "# A\n\n### Task 1: Send\nModify `src/send.ts`.\n",
    "docs/plans/b.md": "# B\n\n### Task 1: Store\nModify `src/absent.ts` to keep a copy.\n",
  }
  await using it = await pullRequest({}, plans)
  const report = await it.json(["pr", "7", "--post"])
  expect(report.target).toMatchObject({ kind: "plan", path: "docs/plans/a.md" })
  expect(it.model.calls[0].text).toMatch(/Slow exports hang.*Task 1: Send.*Task 1: Store/s)
  expect(it.github.comments).toMatchObject([{ path: "docs/plans/b.md", line: 4 }])
  it.push({ "README.md": "# Exports\n" })
  expect((await it.json(["pr", "7"])).target.kind).toBe("diff")
})

test("a fork's pull request runs no commands unless the user allows it", async () => {
  await using it = await pullRequest()
  it.github.pull.head.repo = null
  const allows = async (...flags) => {
    const { run } = await it.json(["pr", "7", ...flags])
    const [log] = new Bun.Glob(`**/*${run}.jsonl`).scanSync({ cwd: it.repo.home, dot: true, absolute: true })
    return JSON.parse((await Bun.file(log).text()).split("\n")[1]).settings.commands
  }
  expect([await allows(), await allows("--commands")]).toEqual([false, true])
})

test("it is found by address or by branch, in a shallow clone too", async () => {
  await using it = await pullRequest()
  expect((await it.run(["pr"])).stderr).toContain("no open pull request from main")
  it.author.git("switch", "--quiet", "main")
  it.author.commit({ "later.txt": "The base moves on.\n" })
  it.github.pull.base.sha = it.author.git("rev-parse", "main").trim()
  for (const name of [".git", "src"]) rmSync(join(it.repo.root, name), { recursive: true })
  it.repo.git("clone", "--quiet", "--depth=1", `file://${it.author.root}`, ".")
  it.repo.git("switch", "--quiet", "--create", "timeout")
  for (const args of [[], ["https://github.com/shop/exports/pull/7/files#r1"]]) {
    expect((await it.json(["pr", ...args])).target.files).toEqual(["src/wait.ts"])
  }
})

test("a private repository is fetched with the token, which git does not store", async () => {
  await using it = await pullRequest()
  it.author.git("update-server-info")
  await using host = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    async fetch({ url, headers }) {
      if (headers.get("authorization") !== `Basic ${btoa(`x-access-token:${TOKEN}`)}`) {
        return new Response("", { status: 401, headers: { "www-authenticate": "Basic" } })
      }
      const file = Bun.file(join(it.author.root, new URL(url).pathname))
      return (await file.exists()) ? new Response(file) : new Response("", { status: 404 })
    },
  })
  it.github.pull.base.repo.clone_url = `${host.url}.git`
  it.repo.git("remote", "set-url", "origin", `${host.url}.git`)
  it.repo.git("config", "credential.helper", "store")
  expect((await it.run(["pr", "7"], { GITHUB_TOKEN: "" })).stderr).toContain("cannot be fetched")
  expect((await it.json(["pr", "7"])).target.files).toEqual(["src/wait.ts"])
  expect(await Bun.file(join(it.repo.home, ".git-credentials")).exists()).toBe(false)
})

test("bad input is refused by name before any model is asked", async () => {
  await using it = await pullRequest()
  const cases = [
    [["pr", "seven"], {}, "names no pull request"],
    [["pr", "8"], {}, "shop/exports#8: GitHub has no such pull request"],
    [["pr", "7"], { GITHUB_TOKEN: "stale-token" }, "refused the token"],
    [["pr", "7", "--post"], { GITHUB_TOKEN: "" }, "Posting needs a GitHub token"],
    [["pr", "7"], { GITHUB_REPOSITORY: "" }, "No remote is on GitHub"],
    [["pr", `${new URL(it.github.env.GITHUB_API_URL).origin}/a/b/pull/1`], { GITHUB_API_URL: "" }, "No remote of this"],
  ] as const
  for (const [args, env, message] of cases) {
    expect(await it.run([...args], env)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) })
  }
  expect(it.model.calls).toEqual([])
})

test.each([
  ["git@github.com:shop/exports.git", "github.com"],
  ["github-work:shop/exports", "github.com"],
  ["ssh://git@ssh.github.com:443/shop/exports.git", "github.com"],
  ["https://me:password@git.example.com:8443/shop/exports/", "git.example.com:8443"],
  ["/shop/exports", undefined],
])("the remote %s is on %s", (url, host) => {
  expect(addressOf(url)).toEqual(host && { host, repository: "shop/exports" })
})

test("a token for github.com is kept from other hosts, whose login comes from gh", async () => {
  await using repo = await makeRepo({ "../bin/gh": '#!/bin/sh\necho "token-of-$4"\n' }, { git: false })
  chmodSync(join(repo.home, "bin/gh"), 0o755)
  const env = { GH_TOKEN: "public-token", PATH: join(repo.home, "bin") }
  expect(await credentialsFor("github.com", env, repo.root)).toMatchObject({
    apiUrl: "https://api.github.com",
    token: "public-token",
  })
  expect(await credentialsFor("git.example.com", env, repo.root)).toMatchObject({
    apiUrl: "https://git.example.com/api/v3",
    token: "token-of-git.example.com",
  })
})
