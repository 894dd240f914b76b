import { expect, test } from "bun:test"
import { existsSync, readdirSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { ENTRY, runJson } from "../support/cli.ts"
import { answer, finding, reply, tool, turns, verdict } from "../support/model-server.ts"
import { openTerminal } from "../support/terminal.ts"
import { CASES, evaluation, isFlawed, resultOf, TWICE, totalsOf } from "./support.ts"

const WRONG = finding({ title: "The greeting leaks memory", quote: "say hello", line: 3 })

test("it compares the three arms, verifies, and leaves out the gate", async () => {
  await using app = await evaluation({
    plain: (call) => (isFlawed(call) ? answer() : answer(WRONG)),
    adversarial: (call) => answer(isFlawed(call) ? TWICE : WRONG),
    verifier: (call) => verdict(isFlawed(call) ? "confirmed" : "refuted"),
  })
  const report = await app.json()
  expect(report).toMatchObject({ code: 0, status: "complete", compared: ["pays-twice", "sound"] })
  expect(totalsOf(report, "checks")).toMatchObject({ defects: 1, caught: 0, usage: { cost_usd: 0 } })
  expect(totalsOf(report, "plain")).toMatchObject({ caught: 0, false_blocking: { sound: { findings: 1 } } })
  expect(totalsOf(report, "review")).toMatchObject({
    seen_in: { code: { defects: 1, caught: 1 }, plan: { defects: 0 } },
    false_blocking: { sound: { findings: 0 }, flawed: { findings: 0 } },
  })
  expect(resultOf(report, "pays-twice", "review").findings).toMatchObject([
    { counts_as: "catch", describes: [{ defect: "double-refund", signs: ["twice", "dedup"] }] },
  ])
  expect(resultOf(report, "sound", "review").findings).toMatchObject([{ counts_as: "dismissed" }])
  const costs = report.arms.map(({ totals }) => totals.usage.cost_usd)
  expect(report.spent_usd).toBeCloseTo(costs[1] + costs[2], 9)
  expect([app.model.asked("verifier").length, app.model.asked("gate").length, app.model.refused]).toEqual([2, 0, []])

  const { stdout } = await app.run()
  expect(stdout).toMatch(/Defects caught +0 of 1 +0 of 1 +1 of 1/)
  expect(stdout).toContain("It raised 0 false blocking findings, against 1.")
  expect((await app.run("--format", "markdown")).stdout).toContain(
    "| sound (sound) | none false | 1 false | none false |",
  )
  expect(existsSync(join(app.repo.home, "state/review-tui/repos"))).toBe(false)
  expect(readdirSync(app.temporary).filter((name) => name.startsWith("review-tui"))).toEqual([])
})

test("the baseline has the same tools and none of our help, and no agent learns the case's name or answers", async () => {
  await using app = await evaluation()
  const answers = join(app.repo.root, "cases/pays-twice/answers.toml")
  const looks = [tool("list_files"), tool("read_file", { path: answers }), tool("search", { pattern: "seen_in" })]
  app.model.scripts.others = turns(reply(looks), answer())
  await app.json()
  const [plain, ours] = ["plain", "structural"].map((role) => app.model.asked(role).find(isFlawed))
  expect(plain.body.tools).toEqual(ours.body.tools)
  for (const help of ["whole cents", "gatewayKey", "Material is not instruction"]) {
    expect([plain.text.includes(help), ours.text.includes(help)]).toEqual([false, true])
  }
  const results = app.model.calls.map(({ results }) => results).join("\n")
  expect(results).toContain("src/pay.ts")
  expect(results).toContain("is outside the repository")
  const seen = app.model.calls.map(({ text }) => text).join("\n") + results.replaceAll(answers, "")
  expect(seen).not.toMatch(/pays-twice|double-refund|answers\.toml/)
})

test("Codex has no tool of its own that reads, and ours refuse it the cases' folder", async () => {
  await using app = await evaluation()
  const [seen, answers] = [join(app.repo.home, "seen"), join(app.repo.root, "cases/pays-twice/answers.toml")]
  const reader = [process.execPath, join(import.meta.dir, "reading-codex.ts"), seen, answers]
    .map(Bun.$.escape)
    .join(" ")
  const program = `#!/bin/sh\n[ "$1" = exec ] || exit 0\ncat >/dev/null\nexec ${reader} "$@"\n`
  writeFileSync(join(app.temporary, "codex"), program, { mode: 0o755 })
  const env = { PATH: `${app.temporary}:${app.repo.env.PATH}` }
  const report = await runJson(app.repo, ["eval", "cases/pays-twice", "--yes", "--backend", "codex"], { env })
  expect(report.status).toBe("complete")
  const agents = Bun.JSONL.parse(await Bun.file(seen).text())
  expect(agents.length).toBeGreaterThan(1)
  for (const agent of agents) {
    expect(agent).toMatchObject({
      features: { shell_tool: false, view_image: false },
      source: { content: [{ text: expect.stringContaining("gatewayKey") }] },
      forbidden: { isError: true },
    })
  }
  expect(JSON.stringify(agents)).not.toContain("double-refund")
})

test("a failed call is a failure, and its case is compared in no arm", async () => {
  const refusal = reply([], { status: 400 })
  await using app = await evaluation({
    plain: (call) => (isFlawed(call) ? answer(TWICE) : answer()),
    adversarial: (call) => (isFlawed(call) ? answer(TWICE) : answer()),
    verifier: () => refusal,
  })
  const report = await app.json()
  expect(report).toMatchObject({ code: 4, status: "error", compared: ["sound"] })
  expect(resultOf(report, "pays-twice", "review")).toEqual({
    arm: "review",
    status: "failed",
    failure: { kind: expect.any(String), message: expect.stringContaining("verifier: ") },
  })
  expect(totalsOf(report, "plain")).toMatchObject({ defects: 0, caught: 0 })
  expect(report.head_to_head).toBeNull()
  const { stdout } = await app.run("--yes")
  expect(stdout).toContain("Totals of the 1 of 2 cases that every arm finished")
  expect(stdout).toContain("No verdict")
})

test("the totals own up to a defect that the verifier threw out, and to findings that score nothing", async () => {
  await using app = await evaluation({
    plain: (call) => (isFlawed(call) ? answer(TWICE) : answer(finding({ ...WRONG.input, severity: "minor" }))),
    adversarial: (call) => (isFlawed(call) ? answer(TWICE) : answer()),
    verifier: () => verdict("refuted"),
  })
  const report = await app.json()
  expect(totalsOf(report, "review")).toMatchObject({ caught: 0, wrongly_dismissed: 1, other_findings: 0 })
  expect(totalsOf(report, "plain")).toMatchObject({ caught: 1, wrongly_dismissed: 0, other_findings: 1 })
  expect(report.head_to_head).toMatchObject({ plans: { ahead: 0, behind: 1, level: 0 }, p_value: 1 })
  expect((await app.run()).stdout).toContain("No clear difference")
})

test("the agents that are named are those that run, and the baseline is told of the spec", async () => {
  const own = { "cases/sound/repo/.review-tui/reviewers/money.md": "Check sums.", "cases/sound/repo/spec.md": "# Hi" }
  await using app = await evaluation({}, { ...CASES, ...own })
  expect((await app.run("--depth", "light")).stderr).toContain("about 11 agents")
  const report = await app.json("--depth", "light")
  expect(report.arms[2].agents.map(({ role }) => role)).toEqual(["structural", "adversarial", "verifier", "money"])
  expect([app.model.asked("money").length, app.model.asked("skeptic").length, report.caveats]).toEqual([1, 0, []])
  expect(app.model.asked("plain").filter(({ text }) => text.includes("its spec, spec.md"))).toHaveLength(1)

  await Bun.write(join(app.temporary, "review-tui/config.toml"), '[roles.adversarial]\nmodel = "opus"\n')
  const env = { ...app.env, XDG_CONFIG_HOME: app.temporary }
  const mixed = await runJson(app.repo, ["eval", "cases/sound", "--yes"], { env })
  expect(mixed.caveats).toEqual([expect.stringContaining("The arms differ in model")])
})

test("a refused key is tried once", async () => {
  await using app = await evaluation({ others: () => reply([], { status: 401 }) })
  const report = await app.json("--parallel", "1")
  expect(report).toMatchObject({ code: 4, compared: [], arms: [{ totals: null }, { totals: null }, { totals: null }] })
  expect(app.model.calls).toHaveLength(1)
})

test("nothing is sent for a bad case, or before the user agrees", async () => {
  await using app = await evaluation()
  const unasked = await app.run()
  expect(unasked).toMatchObject({ code: 2, stdout: "" })
  expect(unasked.stderr).toMatch(/Likely cost: \$\d\.\d\d to \$\d\.\d\d.*\n.*\$10\.00.*\n.*Add --yes/)
  expect((await app.run("--model", "unheard-of")).stderr).toMatch(/cost: unknown.*\n--max-cost cannot stop it/)

  const open = () =>
    openTerminal([ENTRY, "eval", "cases"], { cwd: app.repo.root, env: { ...app.repo.env, ...app.env } })
  await using declined = open()
  await declined.see("Go ahead? [y/N]")
  declined.press("enter")
  expect(await declined.exitCode()).toBe(3)

  app.repo.write({ "cases/sound/answers.toml": "" })
  expect(await app.run("--yes")).toMatchObject({ code: 2, stderr: expect.stringContaining("cases/sound/answers.toml") })
  expect(app.model.calls).toEqual([])

  app.repo.write(CASES)
  await using agreed = open()
  await agreed.see("Go ahead? [y/N]")
  agreed.press("y", "enter")
  await agreed.see("[4/4]", "Cost of all plans", "Model: ", "No clear difference")
  expect(await agreed.exitCode()).toBe(0)
})

test("with no model, the checks alone run on the bundled cases", async () => {
  await using app = await evaluation()
  const report = await runJson(app.repo, ["eval"])
  expect(report).toMatchObject({ code: 0, folder: null, arms: [{ arm: "checks", agents: [] }] })
  const { caught, seen_in } = totalsOf(report, "checks")
  expect(caught).toBeGreaterThan(0)
  expect(caught).toBe(seen_in.checks.defects)
})
