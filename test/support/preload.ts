// Runs before every test file (see bunfig.toml). It replaces the user's environment and home with clean ones, since
// many tests run the engine in this process. `Bun.spawn` passes on the environment that Bun started with unless it
// is given `env`, so a test that starts a program must give one.
import { afterAll, beforeAll, mock } from "bun:test"
import { randomUUID } from "node:crypto"
import { realpathSync, rmSync } from "node:fs"
import os from "node:os"
import { join } from "node:path"
import { cleanEnvironment, makeHome } from "./home.ts"

/** The variables that pass: where temporary files go, and the settings of the test runs themselves. */
const KEPT = /^(TMPDIR|NODE_ENV|REAL_AGENTS|REVIEW_TUI_TEST_SANDBOX)$/

const home = join(realpathSync(os.tmpdir()), `review-tui-home-${randomUUID()}`)
for (const name of Object.keys(process.env)) if (name !== "PATH" && !KEPT.test(name)) delete process.env[name]
// Bun caches transpiled source in the home. Without a shared cache, each test's command would transpile it again.
process.env.BUN_RUNTIME_TRANSPILER_CACHE_PATH = join(import.meta.dir, "../../node_modules/.cache/test-transpiler")
Object.assign(process.env, cleanEnvironment(home))
// Bun's own `homedir` does not see a change to HOME.
mock.module("node:os", () => ({ ...os, default: os, homedir: () => process.env.HOME }))

beforeAll(() => makeHome(home))
afterAll(() => rmSync(home, { recursive: true, force: true }))
