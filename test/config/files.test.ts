import { expect, test } from "bun:test"
import { mkdirSync, readFileSync, symlinkSync } from "node:fs"
import { join } from "node:path"
import { userConfigPath } from "../../src/config/files.ts"
import { UserConfig } from "../../src/config/schema.ts"
import { PROJECT } from "../support/cli.ts"
import { homeWith, REPOSITORY_FILE } from "./home.ts"

test.each([
  ["max-rounds = 2", "max-rounds is not a setting. Did you mean max_rounds?"],
  ['max_rounds = "2"', "max_rounds must be a whole number"],
  ["max_cost = inf", "max_cost must be dollars above 0"],
  ["reviewers = []", "reviewers must be a list of names"],
  ['base_url = "http://127.0.0.1:1"', "base_url belongs in a table such as [backends.api]"],
  ['[roles]\nfixer = { effort = "huge" }', 'roles.fixer.effort must be one of "low"'],
  ['[roles]\nadversarail = "api"', "roles.adversarail is no role. Did you mean adversarial?"],
  ['[roles]\ngate = "codx"', "roles.gate.backend codx is no back end. Did you mean codex?"],
  ["[backends.api]\nmax_cost = 2", "Move max_cost above the first [table]"],
  ['[backends.local]\nbase_url = "localhost:8080"', "backends.local.base_url must be an http"],
  ['backend = "local"\n[backends.local]\nmodel = "m"', "backends.local.base_url is missing"],
  ['backend = "local"\n[backends.local]\nbase_url = "http://127.0.0.1:1"', "backends.local.model is missing"],
  ['[backends.api]\napi_key_env = "NOT_SET"', "backends.api.api_key_env names NOT_SET, which is not set"],
  ['[backends.claude]\ncommand = "./claude"', "backends.claude.command must be a program's name or its absolute"],
  ['[prices."qwen3.5"]\ninput = 0', 'prices."qwen3.5".output must be dollars'],
  ["[prices.qwen3.5]\ninput = 0\noutput = 0", "quote an id that has a dot"],
  ["max_cost = 2\nmodel = opus", "config.toml:2:9 is not valid TOML, at model"],
  ["model = “opus”", "straight quotes"],
])("%j is refused by file and key", async (text, words) => {
  await using home = await homeWith(text)
  const message = await home.refusal()
  expect(message).toContain(words)
  expect(message).toStartWith(userConfigPath(home.env))
})

test.each([
  "[backends.api]\napi_key = sk-planted-secret",
  '[backends.api]\napi_key = "sk-planted-secret',
  '[backends.api]\napi_key = "sk-planted-secret…"',
  '[backends.api]\napi_key_env = "sk-planted-secret"',
  '[backends.api]\napikey = "sk-planted-secret"',
])("the error about %j does not quote the key", async (text) => {
  await using home = await homeWith(text)
  expect(await home.refusal()).not.toContain("planted")
})

test.each([
  ['backend = "codex"', "backend"],
  ['model = "opus"', "model"],
  ['[backends.api]\nbase_url = "http://127.0.0.1:1"', "backends"],
  ['[backends.claude]\ncommand = "/bin/true"', "backends"],
  ['roles.gate = "codex"', "roles"],
  ["[prices.claude-sonnet-5-6]\ninput = 0\noutput = 0", "prices"],
])("a repository may not set %j", async (text, key) => {
  await using home = await homeWith(undefined, text)
  expect(await home.refusal()).toStartWith(`${REPOSITORY_FILE}: ${key} cannot be set here`)
})

test("a repository's file that leads out of it is not read", async () => {
  await using home = await homeWith("max_cost = 1")
  mkdirSync(join(home.root, ".review-tui"))
  symlinkSync(userConfigPath(home.env), join(home.root, REPOSITORY_FILE))
  expect(await home.refusal()).toContain("cannot be used")
})

test.each(["utf8", "utf16le"] as const)("a file from Windows, in %s, is read", async (encoding) => {
  await using home = await homeWith(Buffer.from('\ufeffmax_cost = 2.5\r\ndepth = "Deep"\r\n', encoding))
  expect(await home.settings()).toEqual({ maxCost: 2.5, depth: "deep" })
})

test("a relative XDG_CONFIG_HOME, which could lead into a repository, is ignored", () => {
  expect(userConfigPath({ HOME: "/home/a", XDG_CONFIG_HOME: "." })).toBe("/home/a/.config/review-tui/config.toml")
})

test("every example in the manual is valid", () => {
  const manual = ["configuration", "backends"].map((page) => readFileSync(join(PROJECT, `docs/${page}.md`), "utf8"))
  const examples = [...manual.join("").matchAll(/```toml\n(.*?)```/gs)].map(([, text = ""]) => Bun.TOML.parse(text))
  expect(examples.length).toBeGreaterThan(3)
  for (const example of examples) expect(UserConfig.safeParse(example).error).toBeUndefined()
})
