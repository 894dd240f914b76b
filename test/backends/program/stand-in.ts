import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { claudeBackend } from "../../../src/backends/claude/backend.ts"
import { codexBackend } from "../../../src/backends/codex/backend.ts"
import type { ProgramOptions } from "../../../src/backends/program/options.ts"
import { type Files, makeRepo } from "../../support/repo.ts"
import { caller } from "./caller.ts"

export const PROGRAMS = ["claude", "codex"] as const
export type Name = (typeof PROGRAMS)[number]

/** One run of the program: the lines that it prints, and shell commands before and after them. */
export interface Take {
  events?: unknown[]
  before?: string
  after?: string
}

export const result = (fields: Record<string, unknown>) => ({
  type: "result",
  subtype: "success",
  is_error: false,
  ...fields,
})
export const item = (type: string, fields: Record<string, unknown>) => ({
  type: "item.completed",
  item: { type, ...fields },
})

/** A successful run. A string is given as prose. */
export function says(name: Name, answer: unknown): Take {
  const isProse = typeof answer === "string"
  if (name === "claude") return { events: [result(isProse ? { result: answer } : { structured_output: answer })] }
  const text = isProse ? answer : JSON.stringify(answer)
  return { events: [item("agent_message", { text }), { type: "turn.completed" }] }
}

/** A back end on a shell script that plays one take for each run; the last one repeats. */
export async function standIn(name: Name, takes: Take[], options: Partial<ProgramOptions> = {}, files: Files = {}) {
  const repo = await makeRepo({ "plan.md": "# Plan\n", ...files })
  const stage = join(repo.home, "stage")
  const program = join(stage, name)
  const read = (file: string) => readFileSync(join(stage, file), "utf8")
  mkdirSync(stage)
  writeFileSync(join(stage, "runs"), "")
  const opening = `#!/bin/sh
case "$1" in -p|exec) ;; *) exit ;; esac
STAGE='${stage}'; n=$(($(wc -l < "$STAGE/runs")))
cat > "$STAGE/stdin$n"; printf '%s\\0' "$@" > "$STAGE/args$n"; env > "$STAGE/env$n"; echo >> "$STAGE/runs"
case $n in
`
  writeFileSync(program, opening, { mode: 0o755 })
  for (const [at, { events = [], before = ":", after = ":" }] of takes.entries()) {
    writeFileSync(join(stage, `out${at}`), events.map((event) => `${JSON.stringify(event)}\n`).join(""))
    appendFileSync(program, `${at === takes.length - 1 ? "*" : at}) ${before}\ncat "$STAGE/out${at}"\n${after}\n;;\n`)
  }
  appendFileSync(program, "esac\n")
  const backend = { claude: claudeBackend, codex: codexBackend }[name]({
    program,
    ...options,
    env: { ...repo.env, ...options.env },
    timing: { backOff: 1, grace: 100, ...options.timing },
  })
  return {
    ...caller(backend, repo.root),
    repo,
    read,
    runs: () =>
      [...read("runs")].map((_, n) => ({
        stdin: read(`stdin${n}`),
        args: read(`args${n}`).split("\0").slice(0, -1),
        env: read(`env${n}`),
      })),
    [Symbol.asyncDispose]: repo[Symbol.asyncDispose],
  }
}
