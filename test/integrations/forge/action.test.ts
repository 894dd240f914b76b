import { expect, test } from "bun:test"
import { join } from "node:path"
import { PROJECT } from "../../support/cli.ts"
import { answer } from "../../support/model-server.ts"
import { TOKEN } from "./github-server.ts"
import { pullRequest, ZERO } from "./story.ts"

const action = Bun.YAML.parse(await Bun.file(join(PROJECT, "action.yml")).text())
const step = action.runs.steps.find(({ id }) => id === "review")

/** Runs the action's Review step as a runner would, with the inputs' defaults. */
async function runStep(it, given, secretsWithheld = false) {
  const { home, root } = it.repo
  const inputs = { "github-token": TOKEN, "pull-request": "7", ...given }
  const evaluate = (expression) => {
    const name = expression.match(/inputs\.([\w-]+)/)?.[1]
    return name ? (inputs[name] ?? action.inputs[name].default) : String(secretsWithheld)
  }
  it.repo.write({ "../output": "", "../summary": "" })
  const child = Bun.spawn(["bash", "-eo", "pipefail", "-c", step.run], {
    cwd: root,
    env: {
      ...it.repo.env,
      ...it.github.env,
      ...Object.fromEntries(Object.entries(step.env).map(([name, expression]) => [name, evaluate(expression)])),
      ...(inputs["api-key"] && { ANTHROPIC_BASE_URL: it.model.url }),
      GITHUB_ACTION_PATH: PROJECT,
      GITHUB_OUTPUT: join(home, "output"),
      GITHUB_STEP_SUMMARY: join(home, "summary"),
      RUNNER_TEMP: home,
    },
  })
  const code = await child.exited
  const outputs = [...it.repo.read("../output").matchAll(/^(\w+)=(.*)$/gm)].map(([, name, value]) => [name, value])
  return { code, ...Object.fromEntries(outputs), summary: it.repo.read("../summary") }
}

test("the manual names each input of the action", async () => {
  const manual = await Bun.file(join(PROJECT, "docs/posting-rules.md")).text()
  expect(Object.keys(action.inputs).filter((name) => !manual.includes(`\`${name}\``))).toEqual([])
})

const KEY = { "api-key": "dummy-key-for-tests" }

test("the action posts, sums up and writes SARIF for a blocked pull request", async () => {
  await using it = await pullRequest({ logic: () => answer(ZERO) })
  const done = await runStep(it, { ...KEY, args: "--depth light\n--no-web" })
  expect(done).toMatchObject({ code: 1, status: "blocked", head: it.github.pull.head.sha })
  expect(done.summary).toContain(ZERO.input.title)
  expect(it.github.comments).toHaveLength(1)
  const [result] = (await Bun.file(done.sarif).json()).runs[0].results
  expect(result.partialFingerprints.primaryLocationLineHash).toMatch(/^[\da-f]+:1$/)
  expect(await runStep(it, { ...KEY, "fail-on-findings": "false" })).toMatchObject({ code: 0, status: "blocked" })
})

test("a missing key is a skip where GitHub withholds secrets, and a failure anywhere else", async () => {
  await using it = await pullRequest()
  expect(await runStep(it, {}, true)).toMatchObject({ code: 0, status: "skipped" })
  expect(await runStep(it, { "require-review": "true" }, true)).toMatchObject({ code: 1, status: "skipped" })
  const failed = await runStep(it, {})
  expect([failed.code, failed.status, failed.sarif, it.github.reviews]).toEqual([3, "unreviewed", undefined, []])
  expect(await runStep(it, KEY, true)).toMatchObject({ code: 0, status: "passed" })
})

test("a pull request of lock files alone is skipped", async () => {
  await using it = await pullRequest({}, { "bun.lock": "{}\n" })
  expect(await runStep(it, KEY)).toMatchObject({ code: 0, status: "skipped" })
})
