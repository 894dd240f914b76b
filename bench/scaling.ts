import { appendFileSync } from "node:fs"
import { findRun } from "../src/engine/storage/runs.ts"
import { openStore } from "../src/engine/storage/store.ts"
import { ENTRY } from "../test/support/cli.ts"
import { answer, finding, type ModelCall, type Reply, verdict } from "../test/support/model-server.ts"
import { makeRepo, type Repo } from "../test/support/repo.ts"
import { median, type Row } from "./row.ts"
import { serve } from "./server.ts"

const RUNS = 9
/** "About ten times", with room for the noise in a difference of two timings. */
const MOST_GROWTH = 12
/** No context limit is known for it, so no plan is refused. */
const REVIEW = ["--model", "unlimited", "--json"]

const times = <T>(length: number, make: (at: number) => T): T[] => Array.from({ length }, (_, at) => make(at))
const word = (seed: string): string =>
  (Bun.hash(seed) % 20_000n).toString(26).replace(/\d/g, (digit) => "qrstuvwxyz"[Number(digit)] ?? "")
const sentence = (seed: string, words: number): string => times(words, (at) => word(`${seed}/${at}`)).join(" ")

/** The plan says how many findings it has. Two reviewers share each fourth one, and each tenth needs the verifier. */
export default {
  verifier: () => verdict("confirmed"),
  others({ role, text }: ModelCall): Reply {
    const amount = Number(/Findings: (\d+)/.exec(text)?.[1] ?? 0)
    const isOwn = (at: number) => (role === "structural" ? at % 2 === 0 : role === "adversarial" && at % 4 !== 2)
    const raised = times(amount, (at) => at).filter(isOwn)
    return answer(
      ...raised.map((at) =>
        finding({
          severity: at % 10 === 1 ? "major" : "minor",
          title: sentence(`title${at}`, 8),
          problem: sentence(`problem${at}`, 30),
          quote: sentence(`step${at % 200}`, 6),
        }),
      ),
    )
  },
}

function plan(tasks: number, findings: number): string {
  const task = (at: number) =>
    `### Task ${at + 1}: ${sentence(`task${at}`, 4)}\n\nModify \`src/app.ts\`: ${sentence(`step${at}`, 6)}.\n\n${sentence(`text${at}`, 110)}.\n`
  return [`# Plan\n\nFindings: ${findings}\n`, ...times(tasks, task)].join("\n")
}

type Env = Record<string, string>
type Cost = { time: number; memory: number }

function timed(repo: Repo, env: Env, args: string[]): Cost {
  const done = Bun.spawnSync([ENTRY, ...args], { cwd: repo.root, env: { ...repo.env, ...env } })
  if (done.exitCode > 1)
    throw new Error(`${args.join(" ")} exited with ${done.exitCode}: ${done.stderr.toString().slice(-500)}`)
  return { time: Number(done.resourceUsage.cpuTime.total) / 1e6, memory: done.resourceUsage.maxRSS }
}

/** Each makes an input of the given size, and gives the command that takes it in. */
const INPUTS: Record<string, { size: number; unit: string; make(repo: Repo, size: number, env: Env): string[] }> = {
  plan: {
    size: 500,
    unit: "tasks",
    make(repo, size) {
      repo.write({ "plan.md": plan(size, 20) })
      return ["plan.md", ...REVIEW]
    },
  },
  findings: {
    size: 500,
    unit: "findings",
    make(repo, size) {
      repo.write({ "plan.md": plan(200, size) })
      return ["plan.md", ...REVIEW]
    },
  },
  diff: {
    size: 200,
    unit: "files",
    make(repo, size) {
      const text = (file: number, edit: string) =>
        times(100, (line) => `const v${line} = ${file}${line % 10 ? "" : edit}\n`).join("")
      const files = (edit: string) =>
        Object.fromEntries(times(size, (at) => [`src/d${at % 40}/f${at}.ts`, text(at, edit)]))
      repo.commit(files(""))
      repo.write(files(" + 1"))
      return ["diff", ...REVIEW]
    },
  },
  log: {
    size: 10_000,
    unit: "events",
    make(repo, size, env) {
      repo.write({ "plan.md": plan(200, 200) })
      timed(repo, env, ["plan.md", ...REVIEW])
      const usage = { input: 1, cacheRead: 1, cacheWrite: 1, output: 1, costUsd: null }
      const decision = { state: "accepted", by: "user", reason: "" }
      const events = times(size, (at) =>
        at % 2
          ? { type: "spent", key: "r1/review/skeptic", usage }
          : { type: "decided", rulings: [{ id: `F${(at % 200) + 1}`, decision }] },
      )
      const { file } = findRun(openStore(repo.root, repo.env), undefined)
      appendFileSync(file, events.map((event) => `${JSON.stringify({ ...event, at: Date.now() })}\n`).join(""))
      return ["report", "--json"]
    },
  },
}

export async function measure(): Promise<Row[]> {
  const rows: Row[] = []
  for (const [name, { size, unit, make }] of Object.entries(INPUTS)) {
    await using server = await serve(import.meta.path)
    await using repos = new AsyncDisposableStack()
    const commands: (() => Cost)[] = []
    for (const scaled of [1, size, 10 * size]) {
      const repo = repos.use(await makeRepo({ "src/app.ts": "export {}\n" }))
      const args = make(repo, scaled, server.env)
      commands.push(() => timed(repo, server.env, args))
    }
    // The sizes take turns, so that a slow minute of the machine falls on all of them.
    const turns = times(RUNS, () => commands.map((run) => run()))
    const [least, small, large] = commands.map((_, at) => {
      const runs = turns.flatMap((turn) => turn[at] ?? [])
      return { time: Math.min(...runs.map(({ time }) => time)), memory: median(runs.map(({ memory }) => memory)) }
    })
    if (!least || !small || !large) continue
    // Start-up is taken off, or it would hide a cost that grows faster than the input.
    const time = (large.time - least.time) / (small.time - least.time)
    const memory = large.memory / small.memory
    rows.push({
      measure: `Ten times the ${name} (${size} ${unit} to ${10 * size})`,
      found: `time ×${time.toFixed(1)} (${small.time.toFixed(1)} s to ${large.time.toFixed(1)} s), memory ×${memory.toFixed(1)}`,
      reach: "about ×10 or less",
      isMet: time <= MOST_GROWTH && memory <= MOST_GROWTH,
    })
  }
  return rows
}
