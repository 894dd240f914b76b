import { prompt } from "../base/prompts.ts"
import { joinParagraphs } from "../base/text/paragraphs.ts"
import { successFiles } from "../plan/success.ts"
import type { AgentCall, ModelSize } from "../schema/backend.ts"
import { sideKey } from "../schema/call-keys.ts"
import type { Run } from "../schema/state.ts"
import type { Call, SideRequest } from "../schema/steps.ts"
import type { ExcerptFocus } from "../schema/target.ts"
import { findingById, findingsById, planPath, workflowOf } from "../state/select.ts"
import { authorBrief, classifierBrief, successBrief } from "./authoring-briefs.ts"
import { answersBrief, fixerBrief, reviewerBrief, verifierBrief } from "./briefs.ts"
import { codeChecker, draftChecker, editChecker } from "./edit-check.ts"
import { dueInquiries, explainerBrief, explainerExcerpt } from "./explainer.ts"
import { dueSuggestions, whyNoSuggestion } from "./suggestions.ts"
import { textsIn, type Workspace } from "./workspace.ts"

type CallOf<Name extends Call["job"]> = Extract<Call, { job: Name }>

/** A kind of call to an agent. The agent's prompt is `prompts/ROLE.md`, unless the workflow names another. */
export interface Job<Own extends Call = Call> {
  produces: AgentCall["produces"]
  /** What this call is told after the prompt. */
  brief(call: Own, run: Run, workspace: Workspace): string
  /** Which part to show of a target that is too large to show whole. */
  excerpt?(call: Own, run: Run): ExcerptFocus | undefined
  /** The call's name on the screen. The default is its role. */
  label?(call: Own): string
  editChecker?(call: Own, run: Run, workspace: Workspace): AgentCall["checkEdit"]
  /** Leaves the target out of the request, which makes the call cheap. */
  omitsTarget?: boolean
  /** The kind of model to prefer over the workflow's choice. */
  modelSize?: ModelSize
}

/**
 * A job that runs beside the review, and may run after the verdict. Its cost counts towards the spend limit, but the
 * outcome ignores its failure. It cannot report findings or change a file; its answer is kept in `run.answers`.
 */
export interface SideJob extends Job<CallOf<"side">> {
  produces: "summary" | "verdict" | "edits"
  /** The requests that are wanted now. A call in flight is cancelled once its request is no longer among them. */
  due(run: Run): SideRequest[]
}

/** The jobs that the outcome depends on. `nextSteps` says when they are due. */
const JOBS: { [Name in Exclude<Call["job"], "side" | "reproduce">]: Job<CallOf<Name>> } = {
  review: {
    produces: "findings",
    brief: ({ slot }, run, workspace) => joinParagraphs(reviewerBrief(run, slot), successCriteria(run, workspace)),
    excerpt: ({ slot: { part } }) => (part === undefined ? undefined : { part }),
  },
  verify: {
    produces: "verdict",
    brief: ({ finding }, run) => joinParagraphs(...findingsById(run, [finding]).map((one) => verifierBrief(run, one))),
    excerpt: ({ finding }, run) => aroundFinding(run, finding),
    label: ({ role, finding }) => `${role} ${finding}`,
  },
  fix: {
    produces: "edits",
    brief: ({ batch }, run, workspace) => joinParagraphs(successCriteria(run, workspace), fixerBrief(run, batch)),
    excerpt: ({ batch }, run) => aroundFinding(run, batch.findings[0]),
    editChecker: ({ batch }, run, workspace) => editChecker(run, workspace, batch.findings),
  },
  classify: { produces: "tier", brief: (_, run) => classifierBrief(run), omitsTarget: true },
  make: {
    produces: "edits",
    brief: ({ role }, run, workspace) =>
      role === "author" ? joinParagraphs(successCriteria(run, workspace), authorBrief(run)) : answersBrief(run),
    editChecker: ({ role }, run, workspace) => (role === "author" ? draftChecker : codeChecker)(run, workspace),
  },
}

/** The side jobs, by role. */
export const SIDE_JOBS: Record<string, SideJob> = {
  fixer: {
    produces: "edits",
    due: dueSuggestions,
    brief: ({ key, findings }, run) => joinParagraphs(prompt("suggestion"), fixerBrief(run, { key, findings })),
    excerpt: ({ id }, run) => aroundFinding(run, id),
    editChecker:
      ({ id }, run) =>
      (edit, taken) =>
        whyNoSuggestion(run, id, edit, taken),
    label: ({ id }) => `suggestion ${id}`,
  },
  explainer: { produces: "summary", due: dueInquiries, brief: explainerBrief, excerpt: explainerExcerpt },
}

export function jobOf(call: Call): Job {
  const job = call.job === "side" || call.job === "reproduce" ? SIDE_JOBS[call.role] : JOBS[call.job]
  if (!job) throw new Error(`There is no job for the role ${call.role}`)
  return job
}

export function callLabel(call: Call): string {
  if (call.job === "reproduce") return `${call.role} ${call.finding}`
  return jobOf(call).label?.(call) ?? call.role
}

/** Gives the side calls that are due and have neither answered nor failed. A retry or a resume clears a failure. */
export function pendingSideCalls(run: Run): Call[] {
  return Object.entries(SIDE_JOBS)
    .flatMap(([role, job]) =>
      job.due(run).map((request): Call => ({ ...request, job: "side", role, key: sideKey(role, request.id) })),
    )
    .filter(({ key }) => !(key in run.answers || key in run.failures))
}

function aroundFinding(run: Run, id: string | undefined): ExcerptFocus | undefined {
  const lead = findingById(run, id ?? "")?.lead
  return lead && { path: lead.path, line: lead.line }
}

function successCriteria(run: Run, workspace: Workspace): string {
  return workflowOf(run).definesSuccess ? successBrief(successFiles(planPath(run), textsIn(workspace, run))) : ""
}
