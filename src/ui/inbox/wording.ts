import { basename } from "node:path"
import { count, oneLine } from "../../engine/text/printable.ts"
import { type Conversation, isOutOfRounds, isPass } from "../../integrations/conversation/schema.ts"
import type { Entry } from "../../integrations/inbox/desk.ts"
import { accent, bad, good, type Style, warning } from "../text/style.ts"

export const TYPE_NAMES = { plan_review: "Plan review", plan_approval: "Plan approval", code_review: "Code review" }

export function titleOf({ root, request: { target } }: Conversation): string {
  return oneLine(`${basename(root)}: ${target.kind === "plan" ? basename(target.path) : target.label}`)
}

/** What the request wants of the user, or why it wants nothing. */
export function situationOf({ conversation, asks, session }: Entry): [string, Style] {
  const { agent, rounds, request } = conversation
  const { stage, type, mode, result } = request
  if (session) return ["It is under review here.", accent]
  if (!asks && stage === "screen")
    return [`No model is connected here, so ${agent} has it reviewed. Blocking findings come here first.`, accent]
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

export function endingOf({ turns, request: { result, answer } }: Conversation): string {
  if (answer && turns.at(-1)?.role === "user") return answer.accepted ? good("✓ approved") : bad("✗ declined")
  if (isPass(result)) return good("✓ passed")
  return warning(result?.status === "blocked" ? "↩ sent back" : `! ${result?.status ?? "unanswered"}`)
}
