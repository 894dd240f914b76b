/** Times the whole `check` command, at one size and at ten times it: `bun bench/check-speed.ts [PLAN]`. */
import { readFileSync } from "node:fs"
import { ENTRY } from "../test/support/cli.ts"
import { makeRepo } from "../test/support/repo.ts"

const FILES = 50_000
const PLAN_BYTES = 300_000
const RUNS = 5

const pathOf = (at: number): string =>
  `packages/p${at % 97}/src/area${at % 1009}/${at % 7 ? `module${at}` : `part${at}/index`}.ts`

/** Denser in paths, commands and dependencies than real plans are. One task in twenty has a slip. */
function taskOf(at: number): string {
  const file = pathOf((at * 31) % FILES)
  return `### Task ${at}: Retry export ${at}

Depends on: Task ${Math.max(1, at - 1)}. Addresses: FR-${at}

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
  for (let at = 1; text.length < bytes; at++)
    text += taskOf(at).replace(/^(### Task 1:.*\n\nDepends on: Task )1/, "$10")
  return text
}

async function milliseconds(scale: number, plan: string): Promise<number> {
  await using repo = await makeRepo({ "package.json": '{"scripts":{"test":"true"}}' })
  repo.commit(
    Object.fromEntries(Array.from({ length: FILES * scale }, (_, at) => [pathOf(at), at < FILES ? "a\nb\n" : ""])),
  )
  repo.write({ "plan.md": plan })
  const times = Array.from({ length: RUNS }, () => {
    const start = performance.now()
    const { exitCode, stderr } = Bun.spawnSync([ENTRY, "check", "plan.md", "--json"], { cwd: repo.root, env: repo.env })
    if (exitCode > 1) throw new Error(stderr.toString())
    return performance.now() - start
  })
  return Math.round(times.sort((a, b) => a - b)[RUNS >> 1] ?? 0)
}

const [given] = Bun.argv.slice(2)
for (const scale of [1, 10]) {
  const plan = given ? readFileSync(given, "utf8").repeat(scale) : madeUpPlan(PLAN_BYTES * scale)
  console.log(`${Math.round(plan.length / 1000)} KB, ${FILES * scale} files: ${await milliseconds(scale, plan)} ms`)
}
