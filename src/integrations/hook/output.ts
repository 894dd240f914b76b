import type { HookEvent, PlanInput } from "./event.ts"

export type HookDecision =
  | { kind: "deny"; feedback: string }
  /** `input` must be echoed back, or Claude Code goes on waiting in its dialog. */
  | { kind: "allow"; input: PlanInput; plan: string; feedback: string }
  /** `why` is for the user, and `feedback` for the agent. */
  | { kind: "ask"; why: string; feedback?: string }

/** Formats the decision for the event's type. If the event could not be read, it only shows the user a message. */
export function hookOutput(event: HookEvent | undefined, decision: HookDecision): object {
  const hookEventName = event?.hook_event_name
  if (decision.kind === "ask") {
    const systemMessage = `review-tui: ${decision.why}`
    if (hookEventName !== "PreToolUse") return { systemMessage }
    // Claude Code's dialog shows the reason only if the input is echoed back.
    const updatedInput =
      event?.tool_input instanceof Object && !Array.isArray(event.tool_input) ? event.tool_input : undefined
    return {
      systemMessage,
      ...preToolUse("ask", systemMessage, { updatedInput, additionalContext: decision.feedback || undefined }),
    }
  }
  if (decision.kind === "deny") {
    const message = `review-tui sends this plan back.\n\n${decision.feedback}`
    return hookEventName === "PreToolUse"
      ? preToolUse("deny", message)
      : permissionRequest({ behavior: "deny", message })
  }
  const { input, plan, feedback } = decision
  if (hookEventName === "PreToolUse") {
    const more = { updatedInput: input, additionalContext: feedback || undefined }
    return preToolUse("allow", "Approved in the review-tui inbox.", more)
  }
  // A PermissionRequest's approval has no field for feedback, so the feedback is appended to the plan.
  const updatedInput = feedback ? { ...input, plan: `${plan.trimEnd()}\n\n## Review notes\n\n${feedback}\n` } : input
  return permissionRequest({ behavior: "allow", updatedInput })
}

function preToolUse(permissionDecision: string, permissionDecisionReason: string, more: object = {}): object {
  return { hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision, permissionDecisionReason, ...more } }
}

function permissionRequest(decision: object): object {
  return { hookSpecificOutput: { hookEventName: "PermissionRequest", decision } }
}
