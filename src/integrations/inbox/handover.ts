import { nextSteps, promptOf } from "../../engine/rules/next-steps.ts"
import { isFinished, outcomeOf } from "../../engine/rules/outcome.ts"
import type { Run } from "../../engine/schema/state.ts"
import { modelAccess } from "../conversation/caller-settings.ts"
import { type OpenReview, takeReview } from "../conversation/review.ts"
import { withRequest } from "../conversation/rules.ts"
import type { Conversation, RequestStage } from "../conversation/schema.ts"
import type { Conversations } from "../conversation/store.ts"

/**
 * Opens a request's review in the inbox. If the inbox would use other models or accounts than the caller, or cannot
 * open the run, the review goes back to the caller: an open inbox must never redirect or break it.
 */
export async function takeOver(conversations: Conversations, seen: Conversation): Promise<OpenReview | undefined> {
  const { root, request } = seen
  const { access } = await modelAccess(root, conversations.env, request.options)
  const usesModel = access !== null && (request.access ?? access) === access
  const isReviewed = request.stage === "triage"
  const handBack = (present: Conversation): Conversation =>
    withRequest(present, { stage: isReviewed ? "caller-concludes" : "caller-reviews" })
  if (usesModel || isReviewed) return takeReview(conversations, seen, { interactive: true, usesModel }, handBack)
  conversations.advance(seen, handBack)
  return undefined
}

/** Whether the inbox is done with a run: it has ended or failed, or triage left findings for the author to fix. */
export function shouldReturnToCaller(run: Run): boolean {
  const prompt = promptOf(run)
  if (prompt?.kind === "failed") return !nextSteps(run).some(({ kind }) => kind === "call")
  return isFinished(run) || (prompt?.kind === "triage" && prompt.stalled !== undefined)
}

/**
 * The stage of a request that the inbox is done with. Without a model, the caller must finish a run that is not
 * blocked.
 */
export function stageAfter(run: Run): RequestStage {
  return run.settings.hasModel || outcomeOf(run).status === "blocked" ? "done" : "caller-concludes"
}
