import { prompt } from "../../engine/base/prompts.ts"
import { tagged } from "../../engine/base/text/tagged.ts"
import type { AgentCall } from "../../engine/schema/backend.ts"
import type { Validation } from "../../engine/tools/answer-validator.ts"
import type { RawCall } from "../../engine/tools/catalogue.ts"
import type { Said } from "./dialect.ts"
import { textOf } from "./form.ts"

const joined = (...parts: string[]): string => parts.filter((part) => part.trim()).join("\n\n")

export function systemText(call: AgentCall): string {
  return joined(call.system, prompt("structured-answer"))
}

/** It opens with words of ours: a program may take a leading `/` or `!` for a command. */
export function promptText(call: AgentCall, repairs: readonly string[]): string {
  return `${joined("The material comes first, then your job.", ...call.shared, call.instructions, ...repairs)}\n`
}

/** A program keeps no conversation, so a fresh one is shown the last answer and what was wrong with it. */
export function repairNote(said: Said, calls: readonly RawCall[], ruling: Validation & { kind: "continue" }): string {
  const refusals = calls.flatMap(({ name, input }, at) => {
    const reply = ruling.replies[at]
    return reply && "text" in reply && reply.isError ? [`- ${name} ${JSON.stringify(input)}\n  ${reply.text}`] : []
  })
  return joined(
    "# Your answer needs repair",
    `You have done this job once, and answered:\n\n${tagged("earlier-answer", textOf(said))}`,
    calls.length === 0 ? "That is not one JSON object of the required form, so none of it was recorded." : "",
    refusals.length > 0 ? `These parts were not recorded:\n\n${refusals.join("\n")}` : "",
    calls.length > 0 && refusals.length === 0 ? `It cannot be used: ${ruling.fault}.` : "",
    "You have one chance to repair it. Answer with all that was not recorded, corrected. Recorded entries stand: " +
      "leave them out, but let the summary cover the whole job. Look things up again only where the repair needs it.",
  )
}
