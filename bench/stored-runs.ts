import { readFileSync, writeFileSync } from "node:fs"
import { dirname, join } from "node:path"
import { findRun } from "../src/engine/storage/runs.ts"
import { ENTRY } from "../test/support/cli.ts"
import { openEngine, QUEUE, QUEUE_FIX } from "../test/support/engine.ts"
import { answer, fixer } from "../test/support/model-server.ts"
import type { Repo } from "../test/support/repo.ts"
import { median, type Row } from "./row.ts"

const [FEW, MANY] = [20, 2000]
const SAMPLES = 9
const MOST_GROWTH = 2

type Cost = { time: number; memory: number }

/** Makes a repository that holds one real run of two rounds, and copies of it up to `amount`. */
async function withRuns(amount: number): ReturnType<typeof openEngine> {
  const engine = await openEngine({ adversarial: [answer(QUEUE)], fixer: fixer(QUEUE_FIX) })
  await engine.review({ fix: true })
  const { id, file, startedAt } = findRun(engine.store, undefined)
  const log = readFileSync(file, "utf8")
  for (let copy = 1; copy < amount; copy++) {
    const copyId = copy.toString(16).padStart(6, "0")
    writeFileSync(join(dirname(file), `${startedAt - copy}-${copyId}.jsonl`), log.replace(`"${id}"`, `"${copyId}"`))
  }
  return engine
}

/** Runs its arguments and prints their cost. A child's peak memory starts at its parent's, so the parent must be small. */
const LAUNCHER = `
  const { exitCode, resourceUsage } = Bun.spawnSync(JSON.parse(process.argv[1]), { stdout: "ignore", stderr: "inherit" })
  console.log(JSON.stringify({ time: Number(resourceUsage.cpuTime.total), memory: resourceUsage.maxRSS }))
  process.exit(exitCode)`

function costOf({ root, env }: Repo, args: string[]): Cost {
  const command = [process.execPath, "-e", LAUNCHER, JSON.stringify([ENTRY, ...args])]
  const { exitCode, stdout, stderr } = Bun.spawnSync(command, { cwd: root, env })
  if (exitCode !== 0) throw new Error(`${args.join(" ")} exited with ${exitCode}: ${stderr}`)
  return JSON.parse(stdout.toString())
}

export async function measure(): Promise<Row[]> {
  await using few = await withRuns(FEW)
  await using many = await withRuns(MANY)
  return [["runs"], ["status", "plan.md"]].map((args) => {
    const samples = Array.from({ length: SAMPLES }, () => ({
      few: costOf(few.repo, args),
      many: costOf(many.repo, args),
    }))
    const growthOf = (what: keyof Cost): number =>
      median(samples.map((sample) => sample.many[what])) / median(samples.map((sample) => sample.few[what]))
    const [time, memory] = [growthOf("time"), growthOf("memory")]
    return {
      measure: `\`${args[0]}\` with ${MANY.toLocaleString("en")} stored runs over ${FEW}`,
      found: `time ×${time.toFixed(2)}, memory ×${memory.toFixed(2)}`,
      reach: `×${MOST_GROWTH} or less`,
      isMet: Math.max(time, memory) <= MOST_GROWTH,
    }
  })
}
