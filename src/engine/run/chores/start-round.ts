import type { RunEvent, Seat } from "../events.ts"
import { unreviewedFix } from "../last-fix.ts"
import { workflowOf } from "../select.ts"
import type { Run } from "../state.ts"
import type { Depth } from "../target.ts"
import type { Workspace } from "../workspace.ts"

const TECHNIQUES: Record<Depth, string> = {
  light: "pre-mortem",
  standard: "pre-mortem, inversion",
  deep: "pre-mortem, inversion, red team, first principles",
}

export function startRound(run: Run, { target, customReviewers }: Workspace): RunEvent {
  const { settings } = run
  const workflow = workflowOf(run)
  const { depth, reason } = settings.depth
    ? { depth: settings.depth, reason: "set by --depth" }
    : target.depth(run.current)
  const roles = [
    ...(settings.reviewers ?? [...workflow.reviewers(depth, run), ...customReviewers.keys()]),
    ...(workflow.reviewsFixes && unreviewedFix(run, run.rounds.length + 1).length > 0 ? ["fix-review"] : []),
  ]
  const seats = [...new Set(roles)].flatMap((role) => workflow.seatsOf?.(role, run) ?? seatOf(role, depth))
  return { type: "round_started", depth, depthReason: reason, seats }
}

function seatOf(role: string, depth: Depth): Seat {
  return { name: role, role, brief: role === "adversarial" ? `Techniques for this review: ${TECHNIQUES[depth]}` : "" }
}
