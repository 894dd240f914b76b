import { ENTRY } from "../test/support/cli.ts"
import { answer, finding, startModel } from "../test/support/model-server.ts"
import { makeRepo } from "../test/support/repo.ts"
import { openTerminal } from "../test/support/terminal.ts"
import { median, type Row } from "./row.ts"
import { percentile95, timeKey } from "./time-key.ts"

const TASKS = 520
const FINDINGS = 52
const PAUSE_MS = 30
const REACH_MS = 16

const term = (at: number) => Bun.hash(String(at)).toString(36).replace(/\d/g, "").slice(0, 8)
const task = (at: number) => `## Task ${at + 1}: Move the ${term(at)} export

The job reads each row of the **${term(at)} queue** and writes its result to one table, so that no retry is lost. It runs \`once\` a night, and [the runbook](https://example.com/${at}) says what to do when it fails halfway.

- [ ] Copy the rows in batches, and record the last id of each batch
- [ ] Compare the counts of both tables before the switch

| Step | Owner | Done when |
|---|---|---|
| Copy | \`jobs\` | The counts agree for three nights in a row |

\`\`\`ts
export const batch${at} = (rows: Row[]) => rows.slice(0, 500) // One transaction each.
\`\`\`
`
const LINES_PER_TASK = task(0).split("\n").length
const PLAN = Array.from({ length: TASKS }, (_, at) => task(at)).join("\n")

/** Times the reader's keys on a plan of 300 KB: moving by lines, jumping between findings, and typing a comment. */
export async function measure(): Promise<Row[]> {
  const tasks = Array.from({ length: FINDINGS }, (_, at) => (at * TASKS) / FINDINGS)
  const titleOf = (at: number) => `Nothing guards ${term(at)}`
  const findings = tasks.map((at) =>
    finding({ title: titleOf(at), line: at * LINES_PER_TASK + 3, quote: `${term(at)} queue` }),
  )
  await using repo = await makeRepo({ "plan.md": PLAN })
  await using model = startModel({ structural: [answer(...findings)] })
  await using terminal = openTerminal([ENTRY, "plan.md", "--reviewers", "structural"], {
    cwd: repo.root,
    env: { ...repo.env, ...model.env },
    size: [160, 50],
  })
  await terminal.see("structural ✓", `/${FINDINGS}`)
  const opening = await timeKey(terminal, "p", "Outline")
  const times: number[] = []
  async function time(key: string, expected: string): Promise<void> {
    await Bun.sleep(PAUSE_MS)
    times.push(await timeKey(terminal, key, expected))
  }
  for (let line = 2; line <= 3; line++) await time("j", `▸${String(line).padStart(4)}`)
  await time("j", "a accept")
  for (let line = 4; line <= 150; line++) await time("j", `▸${String(line).padStart(4)}`)
  for (const at of tasks.slice(1)) await time("]", titleOf(at))
  await time("c", "Comment on")
  const comment = "Keep-the-old-table-for-a-week,-and-say-who-drops-it."
  for (const [at, key] of [...comment].entries()) await time(key, `┃ ${comment.slice(0, at + 1)} `)

  const p95 = percentile95(times)
  return [
    {
      measure: `Key to paint in the reader, on a plan of ${Math.round(PLAN.length / 1000)} KB, p95`,
      found: `${p95.toFixed(1)} ms (median ${median(times).toFixed(1)}, ${times.length} keys)`,
      reach: `${REACH_MS} ms or less`,
      isMet: p95 <= REACH_MS,
    },
    {
      measure: "Opening the reader on it",
      found: `${opening.toFixed(0)} ms`,
      reach: "100 ms or less",
      isMet: opening <= 100,
    },
  ]
}
