import { prompt } from "../../engine/base/prompts.ts"
import { tagged } from "../../engine/base/text/tagged.ts"
import type { AgentCall } from "../../engine/schema/backend.ts"
import type { Validation } from "../../engine/tools/answer-validator.ts"
import type { RawCall } from "../../engine/tools/catalogue.ts"
import type { RawAnswer } from "./adapter.ts"
import { answerText } from "./answer-format.ts"

const joined = (...parts: string[]): string => parts.filter((part) => part.trim()).join("\n\n")

/** Builds the system text. `toolNotes` say how this program's tools differ from those that the prompts name. */
export function systemText(call: AgentCall, ...toolNotes: string[]): string {
  return joined(call.system, prompt("structured-answer"), ...toolNotes)
}

/** Builds the prompt. It starts with our own sentence, since a program may read a leading `/` or `!` as a command. */
export function promptText(call: AgentCall, repairs: readonly string[]): string {
  return `${joined("The material comes first, then your job.", ...call.shared, call.instructions, ...repairs)}\n`
}

/** Builds the request for a repair. It repeats the last answer, since a program keeps no conversation between runs. */
export function repairNote(
  said: RawAnswer,
  calls: readonly RawCall[],
  ruling: Validation & { kind: "continue" },
): string {
  const refusals = calls.flatMap(({ name, input }, at) => {
    const reply = ruling.replies[at]
    return reply && "text" in reply && reply.isError ? [`- ${name} ${JSON.stringify(input)}\n  ${reply.text}`] : []
  })
  return joined(
    "# Your answer needs repair",
    `You have done this job once, and answered:\n\n${tagged("earlier-answer", answerText(said))}`,
    calls.length === 0 ? "That is not one JSON object of the required form, so none of it was recorded." : "",
    refusals.length > 0 ? `These parts were not recorded:\n\n${refusals.join("\n")}` : "",
    calls.length > 0 && refusals.length === 0 ? `It cannot be used: ${ruling.fault}.` : "",
    "You have one chance to repair it. Answer with all that was not recorded, corrected. Recorded entries stand: " +
      "leave them out, but let the summary cover the whole job. Look things up again only where the repair needs it.",
  )
}
