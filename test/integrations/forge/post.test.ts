import { expect, test } from "bun:test"
import { join } from "node:path"
import { PROJECT } from "../../support/cli.ts"
import { answer, finding, fixer } from "../../support/model-server.ts"
import { sandboxTest } from "../../support/sandbox.ts"
import { ME } from "./github-server.ts"
import { ELSEWHERE, pullRequest, WAIT, ZERO } from "./story.ts"

const POST = ["pr", "7", "--post"]
const REVIEWS = "POST pulls/7/reviews"
const both = () => ({ logic: () => answer(ZERO, ELSEWHERE) })
const refusal = (status, message, headers = {}) => Response.json({ message }, { status, headers })

test("one review holds an inline comment, and the finding outside the diff in its body", async () => {
  await using it = await pullRequest(both())
  expect((await it.json(POST)).code).toBe(1)
  expect(it.github.reviews).toMatchObject([{ event: "COMMENT", commit_id: it.github.pull.head.sha }])
  expect(it.github.reviews[0].body).toContain("The sender ignores the setting (`src/send.ts:1`)")
  expect(it.github.comments).toMatchObject([{ path: "src/wait.ts", line: 2, side: "RIGHT" }])
  expect(it.github.comments[0].body).toMatch(/reads `0` as.*A slow export hangs the worker.*Basis:\*\* read/s)
})

test("a later run repeats nothing that moved or was reworded, but adds another defect on the same line", async () => {
  await using it = await pullRequest(both())
  it.github.comments.push(...[1, 2, 3].map((id) => ({ id: 100 + id, body: "Nice", user: { login: "author" } })))
  await it.run(POST)
  it.push({ "src/wait.ts": `// Limits\n${WAIT}` })
  const reworded = finding({ ...ZERO.input, title: "Zero turns the deadline off", problem: "No timeout applies." })
  it.model.scripts.logic = () => answer(reworded, ELSEWHERE)
  expect((await it.run(POST, { XDG_STATE_HOME: `${it.repo.home}/other` })).stderr).toContain("nothing new to post")
  const other = finding({ title: "Its name clashes with a global", path: "src/wait.ts", quote: "const timeout" })
  it.model.scripts.logic = () => answer(ZERO, other)
  await it.run(POST)
  expect(it.github.comments.slice(4)).toMatchObject([{ line: 3, body: expect.stringContaining("name clashes") }])
})

test.each([ME, { login: "github-actions[bot]", type: "Bot" }])(
  "a finding that $login posted is marked as fixed only once its file has changed",
  async (user) => {
    await using it = await pullRequest(both())
    it.github.user = user
    const marked = () =>
      [it.github.comments[0], it.github.reviews[0]].map(({ body }) => body.split("**Fixed**").length - 1)
    await it.run(POST)
    it.model.scripts.logic = () => answer()
    it.push({ "src/wait.ts": WAIT.replace("= 0", "= 30") })
    await it.run(POST)
    expect(marked()).toEqual([1, 0])
    it.push({ "src/send.ts": "fetch(url, { timeout })\n" })
    await it.run(POST)
    expect(marked()).toEqual([1, 1])
    expect(it.github.reviews.map(({ body }) => body.match(/review-tui: (\w+)/)[1])).toEqual(["blocked", "passed"])
  },
)

test("a resolved thread is neither repeated nor edited, and a failed review marks nothing", async () => {
  await using it = await pullRequest(both())
  it.github.comments.push(...[1, 2].map((id) => ({ id: 100 + id, node_id: `other-${id}`, body: "Nice" })))
  await it.run(POST)
  it.github.resolved.push(it.github.comments[2].node_id)
  const before = structuredClone([it.github.comments, it.github.reviews[0]])
  await it.run(POST)
  it.push({ "src/wait.ts": "export const timeout = 30\n" })
  it.model.scripts.logic = () => answer()
  await it.run(POST)
  it.push({ "src/send.ts": "fetch(url, { timeout })\n" })
  it.model.scripts.logic = () => ({ blocks: [], status: 401 })
  expect((await it.run(POST)).code).toBe(4)
  expect([it.github.comments, it.github.reviews[0]]).toEqual(before)
  expect(it.github.reviews).toHaveLength(2)
})

test("a comment with a marker of version 1 is still recognised", async () => {
  await using it = await pullRequest({ logic: () => answer(ZERO) })
  const body = await Bun.file(join(PROJECT, "test/fixtures/pull-comment-1.md")).text()
  it.github.comments.push({ id: 100, body, user: ME })
  await it.run(POST)
  expect([it.github.comments.length, it.github.reviews[0].body]).toEqual([1, expect.stringContaining("found again")])
})

test("a marker that the author copied does not keep a finding from being posted", async () => {
  await using it = await pullRequest(both())
  await it.run(POST)
  Object.assign(it.github.comments[0], { user: { login: "author" }, author_association: "MEMBER" })
  await it.run(["report", "--post"])
  expect(it.github.comments).toHaveLength(2)
})

test.each([
  ["timeout = 0", "timeout = 30", { line: 2 }, "export const timeout = 30\n"],
  ["export const timeout = 0\n", "", { line: 2 }, ""],
  ["3\nexport const timeout = 0", "1", { start_line: 1, line: 2 }, "export const retries = 1\n"],
])("--suggest posts the edit of %j as whole lines", async (old, replacement, place, lines) => {
  await using it = await pullRequest({ ...both(), fixer: fixer([ZERO, old, replacement]) })
  await it.run([...POST, "--suggest"])
  expect(it.github.comments).toMatchObject([place])
  expect(it.github.comments[0].body).toEndWith(`\`\`\`suggestion\n${lines}\`\`\``)
  expect(it.repo.git("status", "--porcelain")).toBe("")
})

test("a built-in check's edit of a plan is a suggestion, at no call of the fixer", async () => {
  const plan = "# Retry\n\n### Task 1: Retry\nModify `src/sendd.ts` to retry twice.\n"
  await using it = await pullRequest({}, { "docs/plans/retry.md": plan })
  await it.run([...POST, "--suggest"])
  expect(it.github.comments).toMatchObject([{ path: "docs/plans/retry.md", line: 4 }])
  expect(it.github.comments[0].body).toEndWith("```suggestion\nModify `src/send.ts` to retry twice.\n```")
  expect(it.model.asked("fixer")).toEqual([])
})

sandboxTest("a reproduction is posted with its output, which is as harmless as the rest", async () => {
  const reproduction =
    "grep -q 'timeout = 0' src/wait.ts || exit 0\nprintf '\\100team ghp_%s\\n' 0123456789abcdefghij; exit 1"
  await using it = await pullRequest({ logic: () => answer(finding({ ...ZERO.input, reproduction })) })
  await it.run(POST)
  const [{ body }] = it.github.comments
  expect(body).toMatch(/Basis:\*\* ran.*fails \(exit 1\).*> grep -q/s)
  expect(body).toEndWith("> ```text\n> @\u2060team [hidden]\n> ```")
})

test("after a push during the review, the findings are posted on the reviewed commit, off the lines", async () => {
  await using it = await pullRequest(both())
  const { target } = await it.json(["pr", "7"])
  it.push({ "src/wait.ts": `// Limits\n${WAIT}` })
  expect((await it.run(["report", "--post"])).stderr).toContain("head has moved")
  expect(it.github.reviews).toMatchObject([{ commit_id: target.head, body: expect.stringContaining(ZERO.input.title) }])
  expect(it.github.comments).toEqual([])
})

test("findings that overflow the body are counted, and posting again sends them", async () => {
  const lines = Array.from({ length: 150 }, (_, at) => `Modify \`src/${"deep/".repeat(30)}gone${at}.ts\` to retry.\n`)
  await using it = await pullRequest({}, { "plan.md": `# Retry\n\n### Task 1: Retry\n${lines.join("\n")}` })
  it.github.files = []
  const { findings } = await it.json(POST, { ANTHROPIC_API_KEY: "", ANTHROPIC_BASE_URL: "" })
  expect(it.github.reviews[0].body).toContain("did not fit here")
  while ((await it.run(["report", "--post"])).stderr.includes("did not fit"));
  expect(it.github.reviews.flatMap(({ body }) => body.match(/\*\*MAJOR/g))).toHaveLength(findings.length)
})

test("a short rate limit is waited out, and a refused line moves the findings into the body", async () => {
  await using it = await pullRequest(both())
  const faults = [refusal(429, "Slow down", { "retry-after": "0" }), refusal(422, "Line could not be resolved")]
  it.github.intercept = (line) => (line === REVIEWS ? faults.shift() : undefined)
  expect((await it.run(POST)).code).toBe(1)
  expect(it.github.reviews).toMatchObject([{ body: expect.stringContaining(ZERO.input.title) }])
})

const cutShort = () => new Response('{"id": 1, "ht', { headers: { "content-type": "application/json" } })
const inAnHour = { "x-ratelimit-remaining": "0", "x-ratelimit-reset": String(Math.round(Date.now() / 1000) + 3600) }

test.each([
  ["pull-requests: write", () => refusal(403, "Resource not accessible by integration")],
  ["rate limit is reached", () => refusal(403, "API rate limit exceeded", inAnHour)],
  ["answered 502", (serve) => serve() && refusal(502, "Bad Gateway")],
  ["connection to", (serve) => serve() && cutShort()],
])("after a failure that says %j, report --post leaves exactly one review", async (message, fault) => {
  await using it = await pullRequest(both())
  it.github.intercept = (line, serve) => (line === REVIEWS ? fault(serve) : undefined)
  const { code, stdout, stderr } = await it.run([...POST, "--json"])
  expect([code, JSON.parse(stdout).status]).toEqual([4, "blocked"])
  expect(stderr).toContain(message)
  const asked = it.model.calls.length
  it.github.intercept = () => undefined
  expect((await it.run(stderr.match(/review-tui (report .*)/)[1].split(" "))).code).toBe(1)
  expect([it.github.reviews.length, it.github.comments.length, it.model.calls.length]).toEqual([1, 1, asked])
})

test("nothing is posted while GitHub cannot say whose the earlier comments are", async () => {
  await using it = await pullRequest(both())
  await it.run(POST)
  it.github.intercept = (line) => (line.endsWith("/user") ? refusal(403, "Rate limit", inAnHour) : undefined)
  expect([(await it.run(["report", "--post"])).code, it.github.reviews.length]).toEqual([4, 1])
})

test("in the TUI, only what is accepted is previewed, and nothing is posted before y", async () => {
  await using it = await pullRequest(both())
  await using app = it.open(["pr", "7"])
  await app.see(ZERO.input.title, ELSEWHERE.input.title, "P post")
  app.press("/", "zero", "enter", "a")
  await app.see("accepted")
  app.press("P")
  await app.see("Press y to post a review with 1 inline comment.", "src/wait.ts:2", "leaves out 1 undecided one")
  expect(app.screen()).not.toContain("<!--")
  expect(it.github.reviews).toEqual([])
  app.press("y", "y")
  await app.see("Posted a review")
  expect([it.github.reviews.length, it.github.comments.length]).toEqual([1, 1])
  expect(it.github.reviews[0].body).not.toContain(ELSEWHERE.input.title)
  app.press("esc")
  await app.seeNo("Posted a review")
  app.press("P")
  await app.see("There is nothing new to post.")
})

test("a run that is only viewed cannot be posted", async () => {
  await using it = await pullRequest(both())
  const { run } = await it.json(["pr", "7"])
  await using app = it.open(["view", run])
  await app.see(ZERO.input.title, "read-only")
  expect(app.screen()).not.toContain("P post")
  app.press("P")
  await app.see("This run is read-only here")
  expect(app.screen()).not.toContain("Press y to post")
})

test("a file that a glob leaves out is named as not reviewed, and its finding is not marked as fixed", async () => {
  await using it = await pullRequest({ logic: () => answer(ZERO) })
  await it.run(POST)
  it.model.scripts.logic = () => answer()
  it.push({ "src/wait.ts": `// Limits\n${WAIT}`, "src/other.ts": "export {}\n" })
  await it.run([...POST, "--exclude", "wait.ts", "--focus", "Mind the quota"])
  expect(it.model.calls.at(-1).text).toContain("Mind the quota")
  expect(it.github.comments[0].body).not.toContain("**Fixed**")
  expect(it.github.reviews.at(-1).body).toMatch(/a partial review.*left out: src\/wait.ts(?!.*Not reviewed)/s)
})
