import { makeRepo } from "../test/support/repo.ts"
import { builtExecutable } from "./executable.ts"
import type { Row } from "./row.ts"

const BYTES = 4_900_000
const MOST_MEGABYTES = 400
const HEAD = "# Plan\n\n| One | Two | Three | Four |\n|---|---|---|---|\n"

const ROWS: Record<string, (at: number) => string> = {
  "short cells": (at) => `| ${at} | x | y | z |\n`,
  "tasks and paths": (at) => `| T${at} | \`src/app.ts\` | Change a row of the export | Open |\n`,
}

export async function measure(): Promise<Row[]> {
  const rows: Row[] = []
  for (const [name, rowAt] of Object.entries(ROWS)) {
    let plan = HEAD
    for (let at = 1; plan.length < BYTES; at++) plan += rowAt(at)
    await using repo = await makeRepo({ "plan.md": plan, "src/app.ts": "export {}\n" })
    const done = Bun.spawnSync([await builtExecutable(), "check", "plan.md"], { cwd: repo.root, env: repo.env })
    if (done.exitCode !== 0) throw new Error(`check exited with ${done.exitCode}: ${done.stderr}`)
    const megabytes = done.resourceUsage.maxRSS / 1e6
    rows.push({
      measure: `Peak memory of check on a 4.9 MB table of ${name}`,
      found: `${megabytes.toFixed(0)} MB`,
      reach: `under ${MOST_MEGABYTES} MB`,
      isMet: megabytes < MOST_MEGABYTES,
    })
  }
  return rows
}
