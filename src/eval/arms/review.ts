import { readFileSync } from "node:fs"
import { writeAtomically } from "../../engine/repo/atomic.ts"
import { GATE, promptOf } from "../../engine/rules/next-steps.ts"
import { outcomeOf } from "../../engine/rules/outcome.ts"
import { resumeRun, startRun } from "../../engine/runtime/open.ts"
import type { Failure } from "../../engine/schema/answer.ts"
import type { Backend } from "../../engine/schema/backend.ts"
import { isSideKey } from "../../engine/schema/call-keys.ts"
import type { Finding, Run } from "../../engine/schema/state.ts"
import type { Depth } from "../../engine/schema/target.ts"
import { isBlocking, isReviewed, isVerifying, lastRound } from "../../engine/state/select.ts"
import { readLog } from "../../engine/storage/log.ts"
import { storedRuns } from "../../engine/storage/runs.ts"
import type { CaseCopy } from "../copy.ts"
import type { ArmContext, Attempt } from "./arm.ts"
import { type ArmFinding, wordingOf } from "./arm.ts"

const NO_GATE: Failure = { kind: "cancelled", message: "The gate is no part of a first round." }

/**
 * Runs the `review` arm: one real round, headless and without fixes. Its log is kept in `folder`, and a log that is
 * already there is resumed.
 */
export async function firstRound(
  { root, ref }: CaseCopy,
  { folder, depth }: { folder: string; depth: Depth | null },
  { backend, signal, hidden }: ArmContext,
): Promise<Attempt> {
  const store = { root, home: folder, dir: folder }
  // The run gets no spend limit of its own, because the back end enforces the limit of the whole evaluation.
  const opening = {
    store,
    hidden,
    backend: withoutGate(backend),
    settings: { depth, maxCost: Number.MAX_SAFE_INTEGER },
  }
  const [begun] = storedRuns(store)
  if (begun) moveRun(begun.file, root)
  const session = await (begun ? resumeRun({ ...opening, id: begun.id }) : startRun({ ...opening, target: ref }))
  const stop = (): void => void session.close()
  signal.addEventListener("abort", stop)
  try {
    if (!signal.aborted) await session.settled()
  } finally {
    signal.removeEventListener("abort", stop)
    await session.close()
  }

  const { run } = session
  const failure = failureOf(run)
  if (failure) return { failure }
  const findings = run.findings.map((row) => findingOf(run, row))
  return { findings, elapsedMs: run.elapsedMs, usage: run.usage, resumed: begun !== undefined, caveats: run.caveats }
}

function withoutGate({ describe, run }: Backend): Backend {
  return {
    describe,
    run: async (call, hooks) => (call.role === GATE.role ? { ok: false, failure: NO_GATE } : run(call, hooks)),
  }
}

/** Rewrites the root in a run's log, because a resumed evaluation works in a new copy of the repository. */
function moveRun(file: string, root: string): void {
  const { started } = readLog(file)
  const lines = readFileSync(file, "utf8").split("\n")
  writeAtomically(file, Buffer.from(lines.with(1, JSON.stringify({ ...started, root })).join("\n")))
}

/** Says why the round is unfinished. Returns undefined only if every reviewer's and verifier's answer is recorded. */
function failureOf(run: Run): Failure | undefined {
  const failures = Object.entries(run.failures).flatMap(([key, failure]) =>
    isSideKey(key) || failure.role === GATE.role ? [] : [failure],
  )
  const failed = failures.find(({ kind }) => kind !== "spend-limit") ?? failures[0]
  const round = lastRound(run)
  const prompt = promptOf(run)
  const isAtGate = prompt?.kind === "failed" && prompt.failures.every(({ role }) => role === GATE.role)
  const isAtRest = isAtGate || prompt?.kind === "triage" || run.concluded
  if (isAtRest && round && isReviewed(run, round) && !run.findings.some(isVerifying)) return undefined
  if (failed) return { kind: failed.kind, message: `${failed.role}: ${failed.message}` }
  return { kind: "incomplete", message: run.halted ?? outcomeOf(run).reason }
}

function findingOf(run: Run, row: Finding): ArmFinding {
  const { id, severity, lead, reports, decision } = row
  return {
    id,
    severity,
    blocking: isBlocking(run, row),
    line: lead.line,
    quote: lead.quote,
    dismissed: decision.state === "rejected" ? `${decision.by}: ${decision.reason}` : null,
    wordings: [lead, ...reports.filter((report) => report.id !== lead.id)].map((one) => wordingOf(one.reviewer, one)),
  }
}
