import { z } from "zod"
import { UserError } from "../../engine/base/errors.ts"

export const PLAN_TOOL = "ExitPlanMode"

const HookEvent = z.object({
  hook_event_name: z.enum(["PreToolUse", "PermissionRequest"]),
  tool_name: z.string(),
  session_id: z.string().nullish(),
  cwd: z.string().nullish(),
  /** `planInputOf` validates this later, so that a bad input can still be answered in its event's format. */
  tool_input: z.unknown().optional(),
})
export type HookEvent = z.infer<typeof HookEvent>

const PlanInput = z.looseObject({ plan: z.string().nullish(), planFilePath: z.string().nullish() })
export type PlanInput = z.infer<typeof PlanInput>

const EXPECTED = `The hook takes Claude Code's PreToolUse or PermissionRequest event for ${PLAN_TOOL} on standard input; "review-tui setup claude" registers it.`

export function parseEvent(text: string): HookEvent {
  let value: unknown
  try {
    value = JSON.parse(text)
  } catch {
    throw new UserError(`The event is ${text.trim() ? "not JSON" : "empty"}. ${EXPECTED}`)
  }
  return checked(HookEvent, value, "The event")
}

export function planInputOf(event: HookEvent): PlanInput {
  return checked(PlanInput, event.tool_input ?? {}, "The event's tool_input")
}

function checked<Value>(schema: z.ZodType<Value>, value: unknown, name: string): Value {
  const { data, error } = schema.safeParse(value)
  if (!error) return data
  const field = error.issues[0]?.path.join(".")
  throw new UserError(`${name} ${field ? `has no valid ${field}` : "is not an object"}. ${EXPECTED}`)
}
