import { mkdtemp, rm } from "node:fs/promises"
import { tmpdir } from "node:os"
import { join } from "node:path"
import type { Answer } from "../../engine/schema/answer.ts"
import type { AgentResult, CallHooks } from "../../engine/schema/backend.ts"
import { AnswerValidator } from "../../engine/tools/answer-validator.ts"
import { editActivity, findingActivity } from "../activity.ts"
import { incomplete } from "../failures.ts"
import { answersTo, type Context } from "./attempt.ts"
import type { Dialect, Setting } from "./dialect.ts"
import { callsOf, lostFindings } from "./form.ts"
import { watchTree } from "./tree.ts"
import { promptText, repairNote } from "./wording.ts"

/** Each repair is a whole run of the program, so refused edits cannot go back without end. */
const MAX_RUNS = 4
const NOT_THE_FORM = "the answer was not the JSON object that was asked for"

function show({ findings, edits }: Answer, { onActivity }: CallHooks): void {
  for (const activity of [...findings.map(findingActivity), ...edits.map(editActivity)]) onActivity(activity)
}

async function judge(context: Context): Promise<AgentResult> {
  const { call, hooks, title, observed } = context
  const validator = new AnswerValidator(call)
  const repairs: string[] = []
  while (repairs.length < MAX_RUNS) {
    const answers = await answersTo(context, promptText(call, repairs))
    if (!Array.isArray(answers)) return { ok: false, failure: answers }
    let note = ""
    for (const said of answers) {
      const calls = callsOf(said, call.produces)
      const ruling = calls ? validator.calls(calls) : validator.prose(lostFindings(said))
      if (ruling.kind === "complete") {
        show(ruling.answer, hooks)
        return { ok: true, answer: ruling.answer, observed }
      }
      if (ruling.kind === "failed") {
        return incomplete(`No usable answer from ${title}, even after a repair: ${calls ? ruling.why : NOT_THE_FORM}`)
      }
      const fault = calls ? (ruling.fault ?? "an edit cannot be applied") : NOT_THE_FORM
      hooks.onActivity({ kind: "notice", line: `${fault}; asking for a repair` })
      note = repairNote(said, calls ?? [], ruling)
    }
    repairs.push(note)
  }
  return incomplete(`${title} did not finish within ${MAX_RUNS} answers`)
}

/** One agent's work, from its instructions to its answer. */
export async function converse(dialect: Dialect, given: Omit<Setting, "scratch">): Promise<AgentResult> {
  const scratch = await mkdtemp(join(tmpdir(), "review-tui-"))
  try {
    const setting = { ...given, scratch }
    const { title, idle } = dialect
    const timing = { idle, grace: 2000, backOff: 1000, ...given.options.timing }
    const [prepared, changes] = await Promise.all([dialect.prepare(setting), watchTree(given.call)])
    if ("kind" in prepared) return { ok: false, failure: prepared }
    const result = await judge({ ...setting, title, prepared, timing, observed: [] })
    // Once a call is called off, the run itself may be writing.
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
