import { join } from "node:path"
import { makeRepo } from "../test/support/repo.ts"
import { openTerminal } from "../test/support/terminal.ts"
import { FILES, REVIEWERS, ROWS, TALKERS } from "./crowded-review.ts"
import { builtExecutable } from "./executable.ts"
import { median, type Row } from "./row.ts"
import { serve } from "./server.ts"
import { percentile95, type Terminal, timeKey } from "./time-key.ts"
import { processorSeconds, residentMegabytes } from "./usage.ts"

const SECONDS = Number(process.env.BENCH_SECONDS ?? 300)
const IDLE_SECONDS = 5
const KEYS_A_SECOND = 4
/** The collector's ebb and flow is wider than this, which is why medians are compared. */
const MOST_GROWTH = 1.1

async function inReview<T>(reviewers: string[], work: (terminal: Terminal) => Promise<T>): Promise<T> {
  await using repo = await makeRepo(FILES)
  await using server = await serve(join(import.meta.dir, "crowded-review.ts"))
  await using terminal = openTerminal([await builtExecutable(), "plan.md", "--reviewers", reviewers.join(",")], {
    cwd: repo.root,
    env: { ...repo.env, ...server.env },
    size: [160, 50],
  })
  await terminal.see(`Findings 1/${ROWS}`, "structural ✓")
  return await work(terminal)
}

async function whileStreaming(terminal: Terminal): Promise<Row[]> {
  await terminal.see(...TALKERS.map((name) => `╭ ${name} `))
  const { pid } = terminal.child
  const [latencies, memory]: [number[], number[]] = [[], []]
  const [start, used] = [performance.now(), processorSeconds(pid)]
  const elapsed = () => (performance.now() - start) / 1000
  for (let count = 0, row = 1; elapsed() < SECONDS; count++) {
    const goesDown = Math.floor(count / (ROWS - 1)) % 2 === 0
    row += goesDown ? 1 : -1
    // Uneven, so that keys fall on every moment between two frames of the stream.
    const pause = Bun.sleep(((0.5 + Math.random()) * 1000) / KEYS_A_SECOND)
    latencies.push(await timeKey(terminal, goesDown ? "j" : "k", `Findings ${row}/${ROWS}`))
    if (count % KEYS_A_SECOND === 0) memory.push(residentMegabytes(pid))
    await pause
  }
  const share = (100 * (processorSeconds(pid) - used)) / elapsed()
  const p95 = percentile95(latencies)
  const fifth = Math.ceil(memory.length / 5)
  const [early, late, peak] = [
    median(memory.slice(fifth, 2 * fifth)),
    median(memory.slice(-fifth)),
    Math.max(...memory),
  ]
  const peakAt = (memory.indexOf(peak) * SECONDS) / memory.length
  return [
    {
      measure: "Key to paint while streaming, p95",
      found: `${p95.toFixed(1)} ms (median ${median(latencies).toFixed(1)}, ${latencies.length} keys)`,
      reach: "16 ms or less",
      isMet: p95 <= 16,
    },
    { measure: "Share of a core meanwhile", found: `${share.toFixed(0)}%`, reach: "35% or less", isMet: share <= 35 },
    {
      measure: `Memory over ${SECONDS} s of streaming`,
      found: `${early.toFixed(0)} MB, then ${late.toFixed(0)} MB (peak ${peak.toFixed(0)}, at ${peakAt.toFixed(0)} s)`,
      reach: "flat, under 200 MB",
      isMet: peak < 200 && late <= early * MOST_GROWTH,
    },
  ]
}

async function whileIdle(terminal: Terminal): Promise<Row[]> {
  await timeKey(terminal, "j", `Findings 2/${ROWS}`)
  const before = terminal.received.bytes
  await Bun.sleep(IDLE_SECONDS * 1000)
  const written = terminal.received.bytes - before
  return [{ measure: "Redrawn when idle", found: `${written} bytes`, reach: "nothing", isMet: written === 0 }]
}

export async function measure(): Promise<Row[]> {
  if (!(SECONDS >= 5)) throw new Error("BENCH_SECONDS needs a number, 5 or more.")
  return [...(await inReview(REVIEWERS, whileStreaming)), ...(await inReview(["structural"], whileIdle))]
}
