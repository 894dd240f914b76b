import { existsSync } from "node:fs"
import { UserError } from "../../engine/base/errors.ts"
import { count } from "../../engine/base/text/printable.ts"
import { findRoot } from "../../engine/repo/root.ts"
import { openTarget } from "../../engine/runtime/open-target.ts"
import { openStore, shortHash } from "../../engine/storage/store.ts"
import { isAnotherPlan } from "../conversation/earlier-requests.ts"
import { feedbackSections, withMissedAnswers } from "../conversation/feedback.ts"
import { isOutdated } from "../conversation/review-inputs.ts"
import { feedbackOf, isOutOfRounds, isPass, lastTurnId } from "../conversation/rules.ts"
import type { Conversation, ReviewOptions } from "../conversation/schema.ts"
import { serveRequest } from "../conversation/serve.ts"
import type { Conversations } from "../conversation/store.ts"
import { submit } from "../conversation/submit.ts"
import { leaveUndecided, markDelivered, startAfresh } from "../conversation/transitions.ts"
import { type HookEvent, PLAN_TOOL, type PlanInput, planInputOf } from "./event.ts"
import type { HookDecision } from "./output.ts"
import { hookPlan, isSameText } from "./plan.ts"

export interface HookHost {
  conversations: Conversations
  cwd: string
  repo: string | null
  options: ReviewOptions
  tmux: boolean
  /** Aborts when the hook's time is up. */
  signal: AbortSignal
}

const MOST_TITLES = 5
const CHANGED: HookDecision = {
  kind: "ask",
  why: "This plan is not reviewed or approved. Its file has changed since it was read.",
}

/** Submits the plan in a hook event, waits for its review, and decides what to answer Claude Code. */
export async function decideHook(event: HookEvent, host: HookHost): Promise<HookDecision> {
  const { conversations, options } = host
  const input = planInputOf(event)
  const cwd = event.cwd || host.cwd
  if (!host.repo && !existsSync(cwd))
    throw new UserError(`The event's cwd, ${cwd}, does not exist. Go to the repository, then call ${PLAN_TOOL} again.`)
  const root = findRoot(cwd, host.repo)
  const id = shortHash(JSON.stringify([root, event.session_id, input.planFilePath])).slice(0, 12)
  const target = await hookPlan(input, openStore(root, conversations.env), cwd, id)

  const earlier = conversations.find(id)
  if (earlier && wasLeftToUser(earlier)) {
    const [now] = (await (await openTarget(root, target)).read()).documents
    if (isAnotherPlan(textOf(earlier), now?.text ?? "")) conversations.update(id, startAfresh)
  }
  const about = { agent: "Claude Code", type: "plan_review", mode: "hook", description: "", range: null } as const
  const submitted = await submit(conversations, { id, root, target, options, ...about })
  await serveRequest(conversations, id, host)

  const isOurs = ({ request }: Conversation): boolean => request.turn === submitted.request.turn
  const ended = conversations.update(id, (now) =>
    isOurs(now) && now.request.stage === "deciding" ? leaveUndecided(now) : now,
  )
  if (!isOurs(ended)) return { kind: "ask", why: "A newer plan has replaced this one." }
  const outdated = ended.request.answer?.accepted !== false && (await isOutdated(ended))
  const decision = outdated ? CHANGED : decisionOf(ended, input)
  const upTo = ended.request.stage === "done" ? lastTurnId(ended) : ended.request.turn
  conversations.update(id, (now) => markDelivered(now, upTo, outdated))
  return { ...decision, feedback: withMissedAnswers(ended, decision.feedback) }
}

function textOf({ request }: Conversation): string {
  return request.documents[0]?.text ?? ""
}

/**
 * Whether the last request ended in the user's hands, so that the agent may have moved on to other work. If any rewrite
 * counted as other work, the agent could escape the round limit.
 */
function wasLeftToUser(conversation: Conversation): boolean {
  const { result, answer } = conversation.request
  return answer?.accepted !== false && (result?.status !== "blocked" || isOutOfRounds(conversation) || answer !== null)
}

function decisionOf(conversation: Conversation, input: PlanInput): HookDecision {
  const { stage, result, answer } = conversation.request
  if (stage !== "done") {
    const why =
      "The review did not end in time, so this plan is not reviewed. If it is submitted again, the review goes on."
    return { kind: "ask", why }
  }
  const findings = feedbackSections(conversation)
  if (answer?.accepted === false) {
    const words = answer.note
      ? `The user declined it: ${answer.note}`
      : "The user declined it. Ask them what to change."
    return { kind: "deny", feedback: `${words}\n\n${findings}`.trim() }
  }
  if (answer?.accepted) {
    const plan = textOf(conversation)
    const wasEdited = Boolean(input.plan) && !isSameText(input.plan ?? "", plan)
    const feedback = [answer.note && `The user's note: ${answer.note}`, isPass(result) && findings].filter(Boolean)
    return { kind: "allow", input: wasEdited ? { ...input, plan } : input, plan, feedback: feedback.join("\n\n") }
  }
  if (result?.status === "blocked" && !isOutOfRounds(conversation))
    return { kind: "deny", feedback: feedbackOf(conversation) }
  return { kind: "ask", why: whyUserDecides(conversation), feedback: findings }
}

function whyUserDecides({ request: { result }, rounds, run }: Conversation): string {
  const report = run ? ` Details: review-tui report ${run.id}` : ""
  if (!result) return "This plan is not reviewed."
  if (isPass(result)) return `The review passed. ${result.reason}.${report}`
  if (result.status !== "blocked") return `This plan is not reviewed. ${result.reason}.${report}`
  const titles = result.findings.filter(({ blocks }) => blocks).map(({ id, title }) => `- ${id} ${title}`)
  return [
    `After ${count(rounds, "round")}, ${result.reason}. You decide.${report}`,
    ...titles.slice(0, MOST_TITLES),
  ].join("\n")
}
