import { expect, test } from "bun:test"
import { rmSync, symlinkSync } from "node:fs"
import { join } from "node:path"
import { bundledCases } from "../../src/eval/bundled.ts"
import { loadCases } from "../../src/eval/cases.ts"
import { hiddenPaths } from "../../src/eval/hidden.ts"
import { PROJECT } from "../support/cli.ts"
import { makeRepo } from "../support/repo.ts"
import { ANSWERS, CASES, FLAWED_PLAN } from "./support.ts"

const answers = (text) => ({ "cases/pays-twice/answers.toml": text })
const withKey = (line) => answers(ANSWERS.replace("signs =", `${line}\nsigns =`))
const load = (repo) => loadCases(join(repo.root, "cases"), "cases")

test.each([
  ["answers.toml:1:11 is not valid TOML", answers("version = = 1")],
  ["version must be 1", answers("version = 2")],
  ["version is missing", answers("")],
  ["defect double-refund: there is no such key as hint", withKey('hint = "x"')],
  [
    'defect double-refund: seen_in must be "checks", "plan", "code" or "run"',
    answers(ANSWERS.replace('"code"', '"tests"')),
  ],
  ["signs must be a group of signs", answers(ANSWERS.replace(/signs = .*/, 'signs = ["twice"]'))],
  ["double-refund: its quote occurs 2 times", { "cases/pays-twice/plan.md": FLAWED_PLAN.repeat(2) }],
  ["double-refund: repeating its line would score", answers(ANSWERS.replace(/signs = .*/, 'signs = [["retry"]]'))],
  ['example 1 holds no sign of the group ["idempoten","dedup"]', withKey('examples = ["It pays twice"]')],
  ["near miss 1 catches double-refund", withKey('near_misses = ["No dedup, so twice"]')],
  ["another defect has this id", answers(ANSWERS + ANSWERS.replace("version = 1", ""))],
  ["cases/new has no repo/ and no answers.toml", { "cases/new/plan.md": "# Plan" }],
  [
    "repo/evals/answers.toml holds the case's answers",
    { "cases/pays-twice/repo/evals/answers.toml": `${ANSWERS}# old` },
  ],
  [
    "cases/sound/repo: .review-tui/reviewers/money.md is empty",
    { "cases/sound/repo/.review-tui/reviewers/money.md": "" },
  ],
  ["cases/sound/plan.md is empty", { "cases/sound/plan.md": "\n" }],
  ["cases/sound/repo/plan.md stands where the plan is copied to", { "cases/sound/repo/plan.md": "# Other" }],
])("a bad case is refused: %s", async (message, files) => {
  await using repo = await makeRepo({ ...CASES, ...files }, { git: false })
  await expect(load(repo)).rejects.toThrow(message)
})

test("no link brings the answers into the copy", async () => {
  await using repo = await makeRepo(CASES, { git: false })
  const sound = join(repo.root, "cases/sound")
  symlinkSync("../answers.toml", join(sound, "repo/notes"))
  await expect(load(repo)).rejects.toThrow("cases/sound/repo/notes is a link")
  rmSync(join(sound, "repo"), { recursive: true })
  symlinkSync("..", join(sound, "repo"))
  await expect(load(repo)).rejects.toThrow("cases/sound/repo leads to a folder that holds the answers")
})

test("a case is known by what reviewers see, and one case may be named alone", async () => {
  await using repo = await makeRepo(CASES, { git: false })
  const hash = async () => (await loadCases(join(repo.root, "cases/pays-twice")))[0].sha256
  const before = await hash()
  repo.write({ ...answers("version = 1"), "cases/pays-twice/repo/.git/HEAD": "" })
  expect(await hash()).toBe(before)
  repo.write({ "cases/pays-twice/repo/src/pay.ts": "changed" })
  expect(await hash()).not.toBe(before)
  const folder = join(repo.root, "cases")
  expect(hiddenPaths(folder, await load(repo), "/state")).toEqual([folder, "/state"])
})

test("the history of committed cases is hidden, from a worktree too", async () => {
  await using repo = await makeRepo(CASES)
  const tree = join(repo.home, "tree")
  await Bun.$`git worktree add --quiet ${tree}`.cwd(repo.root).env(repo.env)
  for (const folder of [join(repo.root, "cases"), join(tree, "cases")]) {
    expect(hiddenPaths(folder, await loadCases(folder), "/state")).toEqual([folder, "/state", join(repo.root, ".git")])
  }
})

test("the package holds every file of the bundled cases", async () => {
  await using repo = await makeRepo({}, { git: false })
  const tarball = join(repo.root, "package.tgz")
  await Bun.$`${process.execPath} pm pack --quiet --filename ${tarball} && tar -xzf ${tarball} -C ${repo.root}`
    .cwd(PROJECT)
    .quiet()
  const contents = async (folder) => (await loadCases(folder)).map(({ name, files }) => [name, files])
  expect(await contents(join(repo.root, "package/eval/cases"))).toEqual(await contents(bundledCases()))
})
