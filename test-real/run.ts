// Runs this folder's tests with the real Claude Code and Codex, where nothing but loopback can be reached.
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { join, resolve } from "node:path"
import { pathWithoutAgents } from "../test/support/path.ts"

const PACKAGES = ["@anthropic-ai/claude-code@2.1.358", "@openai/codex@0.177.3"]
const PROJECT = join(import.meta.dir, "..")

async function run(command: string[], cwd: string, env = process.env): Promise<number> {
  return Bun.spawn(command, { cwd, env, stdio: ["ignore", "inherit", "inherit"] }).exited
}

async function install(folder: string): Promise<boolean> {
  if (["claude", "codex"].every((name) => existsSync(join(folder, "node_modules/.bin", name)))) return true
  mkdirSync(folder, { recursive: true })
  if (!existsSync(join(folder, "package.json"))) writeFileSync(join(folder, "package.json"), '{"private":true}')
  console.error(`Installing ${PACKAGES.join(" and ")} (about 700 MB) in ${folder}`)
  return (await run(["npm", "install", "--no-audit", "--no-fund", ...PACKAGES], folder)) === 0
}

async function test(folder: string, given: string[]): Promise<number> {
  const isolated = ["unshare", "--map-root-user", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]
  const files = given.some((arg) => arg.startsWith("./")) ? [] : ["./test-real"]
  // Codex will not set up its sandbox's helpers in a home under /tmp, so the tests' homes lie elsewhere.
  const homes = mkdtempSync("/var/tmp/review-tui-real-")
  const env = { PATH: `${pathWithoutAgents()}:/usr/sbin:/sbin`, HOME: homes, TMPDIR: homes, REAL_AGENTS: folder }
  const command = [process.execPath, "--no-env-file", "test", "--timeout", "120000", ...files, ...given]
  return run([...isolated, ...command], PROJECT, env).finally(() => rmSync(homes, { recursive: true, force: true }))
}

const missing = ["npm", "node", "unshare", "ip"].filter(
  (name) => !Bun.which(name, { PATH: `${process.env.PATH}:/usr/sbin:/sbin` }),
)
if (missing.length > 0) {
  console.error(`These tests need Linux, for a network namespace, and programs that are missing: ${missing.join(", ")}`)
  process.exit(2)
}
const kept = process.env.REAL_AGENTS
const folder = kept ? resolve(kept) : mkdtempSync(join(tmpdir(), "review-tui-agents-"))
try {
  process.exitCode = (await install(folder)) ? await test(folder, process.argv.slice(2)) : 2
} finally {
  if (!kept) rmSync(folder, { recursive: true, force: true })
}
