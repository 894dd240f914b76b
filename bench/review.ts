import { runJson } from "../test/support/cli.ts"
import {
  answer,
  finding,
  fixer,
  type ModelCall,
  type Reply,
  reply,
  tool,
  verdict,
} from "../test/support/model-server.ts"
import { makeRepo } from "../test/support/repo.ts"
import { builtExecutable } from "./executable.ts"
import type { Row } from "./row.ts"
import { serve } from "./server.ts"

const DELAYS = { firstToken: 400, rest: 1100 }
/** The responses that each role takes. All but the last read a file. */
const TURNS: Record<string, number> = {
  structural: 2,
  adversarial: 4,
  skeptic: 6,
  "fix-review": 2,
  verifier: 3,
  fixer: 2,
  gate: 1,
}
/** The first round's slowest reviewer hides the quickest and its verifier. */
const CRITICAL_PATH = ["skeptic", "fixer", "skeptic", "gate"]

const FLAW = finding({ title: "A retry can send the export twice", quote: "with a new id" })
const FILES = 20

function lastTurn(call: ModelCall): Reply | Promise<Reply> {
  if (call.role === "verifier") return verdict("confirmed")
  if (call.role === "fixer")
    return (fixer([FLAW, "with a new id", "with the same id"]) as (call: ModelCall) => Reply)(call)
  return call.role === "structural" && call.text.includes("with a new id") ? answer(FLAW) : answer()
}

export default {
  async others(call: ModelCall): Promise<Reply> {
    const path = `lib/part${Number(Bun.hash(`${call.role}${call.turn}`) % BigInt(FILES))}.ts`
    const isLast = call.turn + 1 >= (TURNS[call.role] ?? 1)
    return { ...(isLast ? await lastTurn(call) : reply([tool("read_file", { path })])), delays: DELAYS }
  },
}

function planText(): string {
  const task = (at: number) =>
    `### Task ${at}: Move export ${at} to the queue\n\nModify \`lib/part${at % 4}.ts\`. ${"The job runs at night, and its result is kept for a week. ".repeat(25)}\n`
  return [
    "# Retry failed exports\n\nRetry each export with a new id.\n",
    ...Array.from({ length: 12 }, (_, at) => task(at + 1)),
  ].join("\n")
}

export async function measure(): Promise<Row[]> {
  const source = (at: number) =>
    Array.from({ length: 150 }, (_, line) => `export const value${line} = compute(${at}, ${line})\n`).join("")
  const files = Object.fromEntries(Array.from({ length: FILES }, (_, at) => [`lib/part${at}.ts`, source(at)]))
  await using repo = await makeRepo({ ...files, "plan.md": planText() })
  await using server = await serve(import.meta.path)

  const entry = await builtExecutable()
  const start = performance.now()
  const report = await runJson(repo, ["plan.md", "--fix"], { env: server.env, entry })
  const elapsed = performance.now() - start
  if (report.status !== "passed" || report.rounds.length !== 2)
    throw new Error(`The review went otherwise: ${report.reason}`)

  const own = CRITICAL_PATH.reduce((sum, role) => sum + (TURNS[role] ?? 0), 0) * (DELAYS.firstToken + DELAYS.rest)
  const { usage } = await server.stats()
  const [fresh = 0, written = 0, read = 0] = ["", "cache_creation_", "cache_read_"].map((kind) =>
    usage.reduce((sum, billed) => sum + (billed[`${kind}input_tokens`] ?? 0), 0),
  )
  const time = elapsed / own
  const cost = (fresh + 1.25 * written + 0.1 * read) / (fresh + written + read)
  const seconds = (ms: number) => `${(ms / 1000).toFixed(1)} s`
  return [
    {
      measure: "Wall time over the model's critical path",
      found: `${time.toFixed(2)} (${seconds(elapsed)} over ${seconds(own)})`,
      reach: "1.03 or less",
      isMet: time <= 1.03,
    },
    {
      measure: "Input cost over the same requests uncached",
      found: `${cost.toFixed(2)} (${usage.length} requests)`,
      reach: "0.23 or less",
      isMet: Number(cost.toFixed(2)) <= 0.23,
    },
  ]
}
