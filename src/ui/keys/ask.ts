import { NO_MODEL_CONNECTED } from "../../engine/rules/interpret-triage.ts"
import type { Topic } from "../../engine/schema/inquiry.ts"
import type { Finding } from "../../engine/schema/state.ts"
import { threadOf } from "../../engine/state/threads.ts"
import type { View } from "../state/view.ts"
import type { KeyAction } from "./binding.ts"

/** Opens the text field for a question about a finding or a passage. */
export function askAbout({ run }: View, topic: Topic): KeyAction | string {
  if (!run.settings.hasModel) return NO_MODEL_CONNECTED
  return { set: { input: { purpose: "ask", topic, before: "", after: "" } } }
}

function lastAnswer({ run }: View, topic: Topic): string | undefined {
  return threadOf(run, topic)
    .findLast(({ answer }) => answer)
    ?.answer?.trim()
}

/** Adds the explainer's last answer about a finding to that finding's note, which the fixer reads. */
export function keepAnswerAsNote(view: View, { id, note }: Finding): KeyAction | string {
  const answer = lastAnswer(view, { finding: id })
  if (!answer) return `There is no answer about ${id} yet. Press w to ask.`
  if (note.includes(answer)) return `The answer is already in the note on ${id}.`
  return {
    send: { type: "note", id, text: `${note}\n${answer}` },
    set: { confirmation: `The answer is now in the note on ${id}` },
  }
}
