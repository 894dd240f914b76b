import { mkdtemp, rm } from "node:fs/promises"
import { tmpdir } from "node:os"
import { join } from "node:path"
import type { Answer } from "../../engine/schema/answer.ts"
import type { AgentResult, CallHooks } from "../../engine/schema/backend.ts"
import { AnswerValidator } from "../../engine/tools/answer-validator.ts"
import { editActivity, findingActivity } from "../activity.ts"
import { incomplete } from "../failures.ts"
import type { ProgramAdapter, ProgramCall } from "./adapter.ts"
import { answerAsCalls, lostFindings } from "./answer-format.ts"
import { type AttemptContext, runWithRetries } from "./attempt.ts"
import { promptText, repairNote } from "./prompts.ts"
import { ProgramTools } from "./tools.ts"
import { watchTree } from "./working-tree.ts"

/** Limits how often refused edits are sent back, since each repair is a whole run of the program. */
const MAX_RUNS = 4
const WRONG_FORMAT = "the answer was not the JSON object that was asked for"

function show({ findings, edits }: Answer, { onActivity }: CallHooks): void {
  for (const activity of [...findings.map(findingActivity), ...edits.map(editActivity)]) onActivity(activity)
}

/** Runs the program until its answer is complete, asking for a repair when it is not. */
async function runUntilComplete(context: AttemptContext): Promise<AgentResult> {
  const { call, hooks, title, observed } = context
  const validator = new AnswerValidator(call)
  const repairs: string[] = []
  while (repairs.length < MAX_RUNS) {
    const answers = await runWithRetries(context, promptText(call, repairs))
    if (!Array.isArray(answers)) return { ok: false, failure: answers }
    let note = ""
    for (const said of answers) {
      const calls = answerAsCalls(said, call.produces)
      const ruling = calls
        ? validator.calls(calls)
        : validator.prose(lostFindings(said), "text" in said ? said.text : "")
      if (ruling.kind === "complete") {
        show(ruling.answer, hooks)
        return { ok: true, answer: ruling.answer, observed }
      }
      if (ruling.kind === "failed") {
        return incomplete(`No usable answer from ${title}, even after a repair: ${calls ? ruling.why : WRONG_FORMAT}`)
      }
      const fault = calls ? (ruling.fault ?? "an edit cannot be applied") : WRONG_FORMAT
      hooks.onActivity({ kind: "notice", line: `${fault}; asking for a repair` })
      note = repairNote(said, calls ?? [], ruling)
    }
    repairs.push(note)
  }
  return incomplete(`${title} did not finish within ${MAX_RUNS} answers`)
}

/** Runs one agent on a program, and adds a caveat if the working tree changed meanwhile. */
export async function runProgramAgent(
  adapter: ProgramAdapter,
  given: Pick<ProgramCall, "call" | "hooks" | "options">,
): Promise<AgentResult> {
  const scratch = await mkdtemp(join(tmpdir(), "review-tui-"))
  try {
    const programCall = { ...given, scratch, tools: new ProgramTools(given.call, given.hooks) }
    const { title, idle } = adapter
    const timing = { idle, grace: 2000, backOff: 1000, ...given.options.timing }
    const changes = await watchTree(given.call)
    const invocation = await adapter.prepare(programCall)
    if ("kind" in invocation) return { ok: false, failure: invocation }
    const result = await runUntilComplete({ ...programCall, title, invocation, timing, observed: [] }).finally(
      invocation.close,
    )
    // After a call is cancelled the engine itself may be writing files, so changes prove nothing.
    const changed = given.hooks.signal.aborted ? undefined : await changes()
    if (changed) {
      const advice = "If you did not do that, an agent did: look it over before you go on."
      given.hooks.onCaveat?.(`The working tree changed while ${title} was running: ${changed}. ${advice}`)
    }
    return result
  } finally {
    await rm(scratch, { recursive: true, force: true })
  }
}
