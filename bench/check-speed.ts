/** Times the whole `check` command, at three sizes that span a factor of ten: `bun bench/check-speed.ts [PLAN]`. */
import { linkSync, readFileSync } from "node:fs"
import { join } from "node:path"
import { ENTRY } from "../test/support/cli.ts"
import { makeRepo, type Repo } from "../test/support/repo.ts"
import { median } from "./row.ts"

const FILES = 50_000
const PLAN_BYTES = 300_000
const RUNS = 3

/** Ten files to a folder, one of them index.ts. */
function pathOf(at: number): string {
  const folder = Math.floor(at / 10)
  return `packages/p${folder % 97}/src/area${folder}/${at % 10 ? `module${at}` : "index"}.ts`
}

/** Denser in paths, commands and dependencies than real plans are. One task in twenty has a slip. */
function taskOf(at: number): string {
  const file = pathOf((at * 31) % FILES)
  return `### Task ${at}: Retry export ${at}

Depends on: Task ${at - 1}. Addresses: FR-${at}

- Modify: \`${at % 20 ? file : file.replace(".ts", "s.ts")}:1-2\`
- Create: \`packages/p1/src/retry${at}.ts\`, following the pattern in \`${pathOf((at * 17) % FILES).replace(/^\w+\/\w+\//, "")}\`

The export runs at night. When it fails, it waits for a minute and tries again, at most three times.

\`\`\`ts
${"const outcome = await retry(() => exportAll(store), { attempts: 3 })\n".repeat(4)}\`\`\`

Run \`npm run test\` and expect it to pass.

`
}

function madeUpPlan(bytes: number): string {
  let text = "# Plan\n\n### Task 0: Begin\n\n"
  for (let at = 1; text.length < bytes; at++) text += taskOf(at)
  return text
}

/** Hard links and one imported commit, since writing and adding so many files is slow. */
function fill(repo: Repo, files: number): void {
  const paths = Array.from({ length: files }, (_, at) => pathOf(at))
  for (const [at, path] of paths.entries()) {
    if (at % 10 === 0) repo.write({ [path]: "a\nb\n" })
    else linkSync(join(repo.root, pathOf(at - (at % 10))), join(repo.root, path))
  }
  const head =
    "blob\nmark :1\ndata 4\na\nb\n\ncommit refs/heads/main\ncommitter Test <test@example.com> 0 +0000\ndata 0\n"
  const stdin = Buffer.from(`${head}from refs/heads/main^0\n${paths.map((path) => `M 644 :1 ${path}\n`).join("")}`)
  const done = Bun.spawnSync(["git", "fast-import", "--quiet"], { cwd: repo.root, env: repo.env, stdin })
  if (!done.success) throw new Error(done.stderr.toString())
  repo.git("read-tree", "HEAD")
}

/** Medians. Processor time, git's included, says more than the clock on a busy machine. */
async function timed(scale: number, plan: string): Promise<string> {
  await using repo = await makeRepo({ "package.json": '{"scripts":{"test":"true"}}' })
  fill(repo, FILES * scale)
  repo.write({ "plan.md": plan })
  const runs = Array.from({ length: RUNS }, () => {
    const start = performance.now()
    const done = Bun.spawnSync([ENTRY, "check", "plan.md", "--json"], { cwd: repo.root, env: repo.env })
    if (done.exitCode > 1) throw new Error(done.stderr.toString())
    return { clock: performance.now() - start, processor: Number(done.resourceUsage.cpuTime.total) / 1000 }
  })
  const clock = median(runs.map((run) => run.clock))
  const processor = median(runs.map((run) => run.processor))
  return `${Math.round(clock)} ms, processor ${Math.round(processor)} ms`
}

const [given] = Bun.argv.slice(2)
const text = given && readFileSync(given, "utf8")
for (const scale of [0.3, 1, 3]) {
  const plan = text ? text.repeat(Math.ceil(scale)).slice(0, text.length * scale) : madeUpPlan(PLAN_BYTES * scale)
  console.log(`${Math.round(plan.length / 1000)} KB, ${FILES * scale} files: ${await timed(scale, plan)}`)
}
