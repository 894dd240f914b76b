import { expect, test } from "bun:test"
import { readFileSync } from "node:fs"
import { join } from "node:path"
import { install, USER_FILE } from "../config/home.ts"
import { answer, finding, reply } from "../support/model-server.ts"
import { DONE, errorResponse, startVendor } from "../support/vendor-server.ts"
import { OVERWRITE, story, suggested } from "./story.ts"

const openai = ({ url }: { url: string }) => ({ OPENAI_API_KEY: "dummy-openai-key", OPENAI_BASE_URL: `${url}/v1` })
const NO_ANTHROPIC = { ANTHROPIC_API_KEY: "", ANTHROPIC_BASE_URL: "" }
/** Keeps the cloud SDKs from asking a metadata address. On Google's own machines only the last of these holds. */
const NO_METADATA = {
  AWS_EC2_METADATA_DISABLED: "true",
  METADATA_SERVER_DETECTION: "none",
  GCE_METADATA_HOST: "127.0.0.1:1",
}

test("a key that merely lies in the environment is not used, and the flag that uses it is given", async () => {
  await using vendor = startVendor()
  await using app = await story()
  const env = openai(vendor)
  const report = await app.json(["plan.md"], { env })
  const doctor = await app.run(["doctor"], { env })
  expect([report.status, doctor.code, vendor.requests]).toEqual(["unreviewed", 1, []])
  expect(doctor.stdout).toContain("--backend openai")
  expect((await app.json(suggested(report), { env })).status).toBe("passed")
})

test.each([
  ["y", 'backend = "openai"', "Passed"],
  ["n", "offer_backend = false", "No model:"],
])("at a terminal the key is offered, and the answer %s is remembered", async (key, setting, shown) => {
  await using vendor = startVendor()
  await using app = await story()
  app.repo.write({ [USER_FILE]: "[diff]\n" })
  for (const isFirst of [true, false]) {
    await using terminal = app.open(["plan.md"], { ...NO_ANTHROPIC, ...openai(vendor) })
    if (isFirst) {
      await terminal.see("to OpenAI?", "esc not now")
      expect(vendor.requests).toEqual([])
      terminal.press(key)
    }
    await terminal.see(new RegExp(shown, "i"))
    terminal.press("q")
    await terminal.exitCode()
  }
  expect(readFileSync(join(app.repo.root, USER_FILE), "utf8")).toBe(`${setting}\n[diff]\n`)
  expect(vendor.requests.length > 0).toBe(key === "y")
})

test("second_opinion moves one reviewer and the verifier, and doctor suggests it", async () => {
  const refutes = {
    calls: [["report_verdict", { verdict: "confirmed", reason: "So it is." }], ...DONE.calls],
  } as typeof DONE
  await using vendor = startVendor(({ text }) => (text.includes("Role: verifier") ? refutes : DONE))
  await using app = await story({ structural: [answer(OVERWRITE)] })
  const env = { ...app.model.env, ...openai(vendor) }
  expect((await app.json(["doctor"], { env })).notes.join()).toContain('second_opinion = "openai"')
  app.repo.write({ [USER_FILE]: 'second_opinion = "openai"' })
  expect((await app.json(["doctor"], { env })).notes).toEqual([])
  expect((await app.json(["plan.md"], { env })).status).toBe("blocked")
  expect(vendor.requests.map(({ text }) => text.match(/"Role: (\w+)/)?.[1])).toEqual(["adversarial", "verifier"])
  expect(app.model.asked("adversarial")).toEqual([])
})

test.each([
  [402, "passed", "api was at its usage limit, so the fallback openai"],
  [529, "passed", "api was unavailable, so the fallback openai"],
  [401, "error", "Authentication failed"],
  [404, "error", "does not know"],
])("with a fallback, the status %d ends as %s", async (status, outcome, words) => {
  await using vendor = startVendor()
  await using app = await story({ others: () => reply([], { status }) })
  app.repo.write({ [USER_FILE]: 'fallback = "openai"' })
  const report = await app.json(["plan.md"], { env: { ...app.model.env, ...openai(vendor) } })
  expect([report.status, vendor.requests.length > 0]).toEqual([outcome, outcome === "passed"])
  expect(JSON.stringify(report)).toContain(words)
})

test("a usage limit still pauses the run if the fallback fails too", async () => {
  await using vendor = startVendor(() => errorResponse(500, {}))
  await using app = await story({ others: () => reply([], { status: 402 }) })
  app.repo.write({ [USER_FILE]: 'fallback = "openai"' })
  expect((await app.json(["plan.md"], { env: { ...app.model.env, ...openai(vendor) } })).status).toBe("paused")
})

test("doctor says READY only after one request on each route", async () => {
  await using vendor = startVendor()
  await using app = await story()
  app.repo.write({ [USER_FILE]: 'second_opinion = "openai"' })
  const env = { ...app.model.env, ...openai(vendor) }
  const untried = await app.run(["doctor"], { env })
  expect([untried.code, untried.stdout.includes("READY"), vendor.requests]).toEqual([0, false, []])
  expect((await app.run(["doctor", "--probe"], { env })).stdout).toStartWith("READY")
  expect([app.model.calls.length, vendor.requests.length]).toEqual([1, 1])
})

test.each([
  ["messages", 404, 'Set protocol = "chat" in [backends.house]'],
  ["responses", 404, 'Set protocol = "chat" in [backends.house]'],
  ["responses", 401, "Set backends.house.api_key to a valid key"],
])("the probe of a %s table names the cause of a %d", async (protocol, status, words) => {
  await using vendor = startVendor(({ path }) => (path === "/v1/chat/completions" ? DONE : errorResponse(status, {})))
  await using app = await story()
  const table = `protocol = "${protocol}"\nbase_url = "${vendor.url}/v1"\nmodel = "m"\napi_key = "dummy-house-key"`
  app.repo.write({ [USER_FILE]: `backend = "house"\n[backends.house]\n${table}` })
  expect(await app.json(["doctor", "--probe"])).toMatchObject({ code: 1, problems: [expect.stringContaining(words)] })
})

test("a server of the user's own gets nothing from the OPENAI_ variables", async () => {
  await using vendor = startVendor()
  await using app = await story()
  app.repo.write({ [USER_FILE]: `[backends.openai]\nprotocol = "chat"\nbase_url = "${vendor.url}"\nmodel = "m"` })
  const env = { OPENAI_API_KEY: "planted", OPENAI_ORG_ID: "planted", OPENAI_CUSTOM_HEADERS: "X-Key: planted" }
  expect((await app.json(["plan.md", "--backend", "openai"], { env })).status).toBe("passed")
  expect(JSON.stringify(vendor.requests[0]?.headers)).not.toContain("planted")
})

test("a gateway on this machine gets x-api-key and no proxy, and its list in a string and end_turn count", async () => {
  await using proxy = startVendor(() => errorResponse(502, {}))
  const sloppy = finding({ ...OVERWRITE.input, evidence: "[]" })
  await using app = await story({ adversarial: [{ ...answer(sloppy), stop: "end_turn" }] })
  const report = await app.json(["plan.md"], { env: { ...app.model.env, HTTP_PROXY: proxy.url } })
  expect([report.status, proxy.requests]).toEqual(["blocked", []])
  expect(app.model.calls[0]?.headers.get("x-api-key")).toBe(app.model.env.ANTHROPIC_API_KEY)
})

test("a profile that is logged out does not hide Claude Code", async () => {
  await using app = await story()
  const profile = { authentication: { type: "user_oauth" }, base_url: app.model.url }
  app.repo.write({ "../config/anthropic/configs/default.json": JSON.stringify(profile) })
  expect((await app.json(["doctor"], { env: install(app.repo, "claude") })).roles[0].backend).toBe("claude")
})

test("bedrock signs with AWS's credentials, in the profile's region, and says when there are none", async () => {
  await using vendor = startVendor()
  await using app = await story()
  app.repo.write({ "../aws-config": "[default]\nregion = eu-west-3\n" })
  const env = {
    ...NO_METADATA,
    ANTHROPIC_BEDROCK_BASE_URL: vendor.url,
    AWS_CONFIG_FILE: join(app.repo.root, "../aws-config"),
  }
  const probe = (more = {}) => app.json(["doctor", "--probe", "--backend", "bedrock"], { env: { ...env, ...more } })
  expect((await probe()).problems.join()).toContain("Log in to AWS")
  expect((await probe({ AWS_ACCESS_KEY_ID: "DUMMY", AWS_SECRET_ACCESS_KEY: "dummy" })).problems).toEqual([])
  expect(vendor.requests[0]?.headers.get("authorization")).toMatch(
    /^AWS4-HMAC-SHA256 Credential=DUMMY\/\d+\/eu-west-3\/bedrock/,
  )
})

test("vertex uses Google's default credentials, and says when there are none", async () => {
  const token = { access_token: "dummy-google-token", expires_in: 3600 }
  await using vendor = startVendor(({ path }) => (path === "/token" ? Response.json(token) : DONE))
  await using app = await story()
  const beside = (name: string) => join(app.repo.root, "..", name)
  const account = {
    type: "external_account",
    audience: "dummy",
    subject_token_type: "jwt",
    token_url: `${vendor.url}/token`,
  }
  app.repo.write({
    "../subject": "dummy",
    "../google.json": JSON.stringify({ ...account, credential_source: { file: beside("subject") } }),
  })
  const env = { ...NO_METADATA, ANTHROPIC_VERTEX_BASE_URL: `${vendor.url}/v1`, GOOGLE_CLOUD_PROJECT: "project" }
  const probe = (more = {}) => app.json(["doctor", "--probe", "--backend", "vertex"], { env: { ...env, ...more } })
  const missing = await probe({ GOOGLE_APPLICATION_CREDENTIALS: beside("missing.json") })
  expect(missing.problems.join()).toContain("gcloud auth application-default login")
  expect((await probe({ GOOGLE_APPLICATION_CREDENTIALS: beside("google.json") })).problems).toEqual([])
  expect(vendor.requests.at(-1)?.headers.get("authorization")).toBe("Bearer dummy-google-token")
})
