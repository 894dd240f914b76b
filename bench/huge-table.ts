import { makeRepo } from "../test/support/repo.ts"
import { builtExecutable } from "./executable.ts"
import type { Row } from "./row.ts"

const BYTES = 4_900_000
const MOST_MEGABYTES = 400
const TABLE_HEAD = "| One | Two | Three | Four |\n|---|---|---|---|\n"

/** Each plan's first lines, and the line that is repeated to fill it. */
const PLANS: Record<string, [head: string, lineAt: (at: number) => string]> = {
  "table of short cells": [TABLE_HEAD, (at) => `| ${at} | x | y | z |\n`],
  "table of tasks and paths": [TABLE_HEAD, (at) => `| T${at} | \`src/app.ts\` | Change a row of the export | Open |\n`],
  list: ["", (at) => `- item ${at} of the list\n`],
}

export async function measure(): Promise<Row[]> {
  const rows: Row[] = []
  for (const [name, [head, lineAt]] of Object.entries(PLANS)) {
    let plan = `# Plan\n\n${head}`
    for (let at = 1; plan.length < BYTES; at++) plan += lineAt(at)
    await using repo = await makeRepo({ "plan.md": plan, "src/app.ts": "export {}\n" })
    const done = Bun.spawnSync([await builtExecutable(), "check", "plan.md"], { cwd: repo.root, env: repo.env })
    if (done.exitCode !== 0) throw new Error(`check exited with ${done.exitCode}: ${done.stderr}`)
    const megabytes = done.resourceUsage.maxRSS / 1e6
    rows.push({
      measure: `Peak memory of check on a 4.9 MB ${name}`,
      found: `${megabytes.toFixed(0)} MB`,
      reach: `under ${MOST_MEGABYTES} MB`,
      isMet: megabytes < MOST_MEGABYTES,
    })
  }
  return rows
}
