import { afterAll, expect, test } from "bun:test"
import { makeRepo } from "../../../support/repo.ts"
import { check } from "./support.ts"

const repo = await makeRepo({
  "package.json": JSON.stringify({ scripts: { smoke: "", test: "" }, devDependencies: { turbo: "" } }),
  "web/package.json": JSON.stringify({ scripts: { build: "" } }),
  Makefile: "include more.mk\nCC := cc\nlint fmt: deps\n\techo a:b\nimage-%:\n",
  "more.mk": "deploy:\n",
  justfile: "serve port='80':\n  echo\n",
})
afterAll(() => repo[Symbol.asyncDispose]())

test.each([
  ["Run `npm run e2e -- --watch`.", ["e2e"]],
  ["Then npm run e2e.", ["e2e"]],
  ["```sh\n$ CI=1 pnpm --filter web test:unit && make -j 4 lint docs V=1 # make believe\n```", ["test:unit", "docs"]],
  ["`cd web && npm run smoke`", ["smoke"]],
  ["Run make ship, then `bun run migrate` and `bun run tsc`.", ["ship", "migrate"]],
  ["Add a test for the command, then run `npm run e2e`.", ["e2e"]],
  ["Expect no errors from `npm run e2e`.", ["e2e"]],
  ["verify: run `make verify`", ["verify"]],
  ["`just launch`", ["launch"]],
  ["`npm run e2e`を実行する。", ["e2e"]],
  ["Add a test to `scripts/smoke.ts`, and run `npm run e2e`.", ["e2e"]],
  ["`npm run build`, `npm test`, `yarn workspace web build`, `npm --prefix web run build`", []],
  ["`pnpm exec tsc`, `pnpm install`, `pnpm vitest`, `yarn turbo`, `bun test`, `bun run index.ts`, `npx x`", []],
  ["`make fmt deploy image-arm 2>&1`, `just serve 8080`, and make sure that it works", []],
  ["`npm run e2e --if-present`, `npm run <script>`, npm run test:*", []],
  ["Add an `e2e` script. Run `npm run e2e`.", []],
  ['```json\n"e2e": "playwright test"\n```\n\nRun `npm run e2e`.', []],
  ["```make\ndocs:\n\tmkdocs build\n```\n\nRun `make docs`.", []],
  ["Add these scripts:\n\n- `e2e`\n\nRun `npm run e2e`.", []],
  ["Create `api/package.json`. Run `npm run migrate`.", []],
  ["There is no `npm run e2e` here.", []],
])("%j lacks %j", async (text, names) => {
  const { findings } = await check(repo.root, text)
  expect(findings.filter(({ rule }) => rule === "missing-script").map(({ subject }) => subject)).toEqual(names)
})

test("a slip is repaired wherever it is run", async () => {
  const { repaired } = await check(repo.root, "A smoek test: `npm run smoek`.\n\n```\npnpm smoek\nmake lnit\n```")
  expect(repaired).toBe("A smoek test: `npm run smoke`.\n\n```\npnpm smoke\nmake lint\n```")
})

test("with no manifest to go by, it is a hint", async () => {
  await using bare = await makeRepo({ "package.json": "{ broken" })
  const { found, hints } = await check(bare.root, "`npm run dev` and `make all`")
  expect([found, hints.length]).toEqual([[], 2])
})
