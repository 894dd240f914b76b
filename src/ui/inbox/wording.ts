import { basename } from "node:path"
import { count, oneLine } from "../../engine/base/text/printable.ts"
import { isOutOfRounds, isPass, isWithCaller } from "../../integrations/conversation/rules.ts"
import type { Conversation } from "../../integrations/conversation/schema.ts"
import type { QueueEntry } from "../../integrations/inbox/queue.ts"
import { accent, bad, good, type Style, warning } from "../text/style.ts"

export const TYPE_NAMES = { plan_review: "Plan review", plan_approval: "Plan approval", code_review: "Code review" }

export function requestTitle({ root, request: { target } }: Conversation): string {
  return oneLine(`${basename(root)}: ${target.kind === "plan" ? basename(target.path) : target.label}`)
}

/** Returns a sentence, and its style, that says what the user should do about a request or why nothing is needed. */
export function requestStatus({ conversation, asks, session, problem }: QueueEntry): [string, Style] {
  const { agent, rounds, request } = conversation
  const { stage, type, mode, result } = request
  if (problem) return [`! ${oneLine(problem)}`, bad]
  if (session) return ["It is under review here.", accent]
  if (asks && isWithCaller(request))
    return [`${agent} has stopped, and its model is not connected here. The review goes on when it next asks.`, warning]
  if (stage === "caller-reviews")
    return [
      `${agent} has it reviewed, since its model is not connected here. Blocking findings come here first.`,
      accent,
    ]
  if (!asks) return ["The review is under way.", accent]
  if (stage === "deciding" && result) {
    if (isPass(result)) return [`✓ The review passed. Approve the plan, and ${agent} starts to build it.`, good]
    if (result.status === "blocked") return [`✗ After ${count(rounds, "round")}, ${result.reason}. You decide.`, bad]
    return [`! This plan is not reviewed: ${result.reason}. You decide.`, warning]
  }
  if (stage !== "asking") return [`${agent} stopped before this review ended. Accept to finish it.`, warning]
  if (type === "plan_approval") return [`${agent} asks you to approve this plan. No reviewer is called.`, accent]
  if (mode === "auto" || isOutOfRounds(conversation)) {
    return [`${count(rounds, "round")} ended with blocking findings. Accept to allow another.`, warning]
  }
  return [`${agent} asks for a review. Accept to start it.`, accent]
}

export function outcomeLabel({ request: { result, answer, lapsed } }: Conversation): string {
  if (lapsed) return warning("! text changed")
  if (answer && answer.turn > (result?.turn ?? 0)) return answer.accepted ? good("✓ approved") : bad("✗ declined")
  if (isPass(result)) return good("✓ passed")
  return warning(result?.status === "blocked" ? "↩ sent back" : `! ${result?.status ?? "unanswered"}`)
}
