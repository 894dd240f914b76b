import { contextOf } from "../agents/calls.ts"
import { UserError } from "../errors.ts"
import { whyUnwritable } from "../repo/changes.ts"
import { mayEdit, roundLimit, workflowOf } from "./select.ts"
import type { Run } from "./state.ts"
import type { Workspace } from "./workspace.ts"

const PLAN_REVIEWERS = ["structural", "adversarial", "skeptic", "critic"]

/** The share of a model's context that the prefix may take; the rest is for reading the repository and answering. */
const PREFIX_SHARE = 0.85

/** Refuses, before any money is spent, what would fail later. */
export async function preflight(run: Run, workspace: Workspace): Promise<void> {
  refuseUnbounded(run, workspace)
  if (run.making && !workspace.backend) {
    throw new UserError(`The ${run.making.role} needs a model, and none is available. See \`review-tui doctor\`.`)
  }
  const known = [...PLAN_REVIEWERS, ...workspace.customReviewers.keys()]
  const unknown = run.settings.reviewers?.find((name) => !known.includes(name))
  if (unknown !== undefined) {
    throw new UserError(
      `There is no reviewer "${unknown}". Choose from ${known.join(", ")}, or write .review-tui/reviewers/${unknown}.md.`,
    )
  }
  for (const { path } of mayEdit(run) && run.target.kind === "plan" ? run.current.documents : []) {
    const why = whyUnwritable(run.root, path)
    if (why)
      throw new UserError(
        `${path} cannot be written: ${why}. Make it writable, or review it with --format text and no --fix.`,
      )
  }
  await refuseTooLong(run, workspace)
}

/** Without a round limit only the spend limit ends a run, and that needs a price. */
function refuseUnbounded(run: Run, { backend }: Workspace): void {
  if (roundLimit(run) !== null || !backend) return
  const roles = [...workflowOf(run).reviewers("deep", run), "verifier", "fixer"]
  const unpriced = roles.map((role) => backend.describe(role)).find(({ billing }) => billing !== "per token")
  if (!unpriced) return
  throw new UserError(
    `The ${run.settings.workflow} workflow has no round limit, and --max-cost cannot stop it: no price is known for ${unpriced.model} on ${unpriced.name}. Add --max-rounds N.`,
  )
}

async function refuseTooLong(run: Run, workspace: Workspace): Promise<void> {
  const { model, contextTokens } = workspace.backend?.describe() ?? {}
  const bytes = run.current.documents.reduce((sum, { text }) => sum + Buffer.byteLength(text), 0)
  // Far below the limit there is no need to build the prefix before the first frame.
  if (!contextTokens || bytes < contextTokens / 4) return
  const tokens = Math.round(Buffer.byteLength((await contextOf(run.current, workspace)).join("")) / 4)
  if (tokens <= contextTokens * PREFIX_SHARE) return
  const name = run.current.documents.map(({ path }) => path).join(", ")
  throw new UserError(
    `${name} is too long for ${model}: about ${tokens.toLocaleString("en")} tokens, of a context of ${contextTokens.toLocaleString("en")}. Split it, or choose another --model.`,
  )
}
