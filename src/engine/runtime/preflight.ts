import { whyUncounted } from "../agents/describe.ts"
import type { Workspace } from "../agents/workspace.ts"
import { UserError } from "../base/errors.ts"
import { whyUnwritable } from "../repo/changes.ts"
import { NO_DIFF } from "../schema/diff.ts"
import { describeReadOnly } from "../schema/settings.ts"
import type { Run } from "../schema/state.ts"
import { type DiffRef, targetTitle } from "../schema/target.ts"
import { mayEdit, roundLimit, workflowOf } from "../state/select.ts"
import { CODE_REVIEWERS } from "../workflows/code.ts"
import { rulesFolder } from "./rules-folder.ts"

const PLAN_REVIEWERS = ["structural", "adversarial", "skeptic", "critic"]

/** The share of a model's context that the target may take. The rest is for reading the repository and answering. */
const PREFIX_SHARE = 0.85

/** Refuses a run that would fail later, before any money is spent. */
export async function preflight(run: Run, workspace: Workspace): Promise<void> {
  refuseUnbounded(run, workspace)
  if (run.settings.trustRecords)
    (await import("../storage/records.ts")).readRecords(await rulesFolder(run.root, run.target))
  if (run.authoring && !workspace.backend) {
    throw new UserError(`The ${run.authoring.role} needs a model, and none is available. See \`review-tui doctor\`.`)
  }
  const known = [...(run.target.kind === "plan" ? PLAN_REVIEWERS : CODE_REVIEWERS), ...workspace.customReviewers.keys()]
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
  if (run.target.kind === "diff") await preflightCode(run, run.target)
  else if (run.settings.commit) throw new UserError("--commit is for a review of code. Leave it out.")
  if (run.settings.fix && run.settings.readOnly) {
    throw new UserError(`${describeReadOnly(run.settings.readOnly)}. Without --fix it can be reviewed.`)
  }
  await refuseTooLong(run, workspace)
}

async function preflightCode({ root, settings, current, rounds, authoring }: Run, ref: DiffRef): Promise<void> {
  const [{ whyEmpty }, { requireIdentity }] = await Promise.all([
    import("../diff/size.ts"),
    import("../diff/commit.ts"),
  ])
  const empty = rounds.length === 0 && !authoring ? whyEmpty(ref, current.diff ?? NO_DIFF) : undefined
  if (empty) throw new UserError(empty)
  if (settings.commit) await requireIdentity(root)
}

/** Refuses a run that nothing would stop: one with no round limit, on a model whose cost is not counted. */
function refuseUnbounded(run: Run, { backend }: Workspace): void {
  if (roundLimit(run) !== null || !backend) return
  const roles = [...workflowOf(run).reviewers("deep", run), "verifier", "fixer"]
  const why = roles.map((role) => whyUncounted(backend.describe(role))).find(Boolean)
  if (!why) return
  throw new UserError(
    `The ${run.settings.workflow} workflow has no round limit, and --max-cost cannot stop it: ${why}. Add --max-rounds N.`,
  )
}

async function refuseTooLong(run: Run, workspace: Workspace): Promise<void> {
  const { model, contextTokens } = workspace.backend?.describe() ?? {}
  const bytes = Buffer.byteLength(JSON.stringify(run.current))
  // A target far below the limit is not measured exactly, since that would delay the first frame.
  if (!contextTokens || bytes < contextTokens / 4) return
  const { contextOf } = await import("../agents/calls.ts")
  const excerpt = workspace.target.excerpt?.(run.current, { part: 0 }) ?? ""
  const tokens = Math.round(Buffer.byteLength((await contextOf(run.current, workspace)).join("") + excerpt) / 4)
  if (tokens <= contextTokens * PREFIX_SHARE) return
  const name = run.current.diff ? targetTitle(run.target) : run.current.documents.map(({ path }) => path).join(", ")
  throw new UserError(
    `${name} is too long for ${model}: about ${tokens.toLocaleString("en")} tokens, of a context of ${contextTokens.toLocaleString("en")}. Split it, or choose another --model.`,
  )
}
