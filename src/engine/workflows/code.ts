import { joinParagraphs } from "../base/text/paragraphs.ts"
import { concernsOf } from "../diff/concerns.ts"
import { partsOf } from "../diff/parts.ts"
import { taskList, unfinishedTaskClaims } from "../diff/tasks.ts"
import { NO_DIFF } from "../schema/diff.ts"
import type { ReviewerSlot } from "../schema/events.ts"
import type { Run } from "../schema/state.ts"
import type { Depth } from "../schema/target.ts"
import type { Workflow } from "./workflow.ts"

export const CODE_REVIEWERS = ["logic", "design", "spec"]

const REVIEWER_COUNT: Record<Depth, number> = { light: 1, standard: 2, deep: 3 }

/** What is added to the `logic` reviewer's brief for each reviewer that does not take part. */
const STAND_IN_BRIEFS = {
  design:
    "No design reviewer takes part, so also report a breach of a written convention (`convention`) and a second copy " +
    "of existing code (`duplication`). Each is `minor` unless you can name the failure that follows.",
  spec:
    "No reviewer of requirements takes part, so also report a stated aim that the change misses (`missing`), and " +
    "under `tests` a test that was deleted or loosened to pass (`major`) or new behaviour that has none (`minor`).",
}

const WHOLE_DIFF_BRIEF =
  "You are shown no hunks, only the list of changed files. Read the ones that each requirement depends on."

export const code: Workflow = {
  reviewers: (depth) => CODE_REVIEWERS.slice(0, REVIEWER_COUNT[depth]),
  required: (run) => (hasPlan(run) ? ["spec"] : []),
  slotsOf,
  impliedFindings: (role, answer, { diff }) => (role === "spec" ? unfinishedTaskClaims(diff?.tasks ?? [], answer) : []),
  blocksAt: "major",
  maxRounds: 5,
  gate: false,
  reviewsFixes: true,
  fixesInParallel: true,
  prompts: { fixer: "code-fixer", verifier: "code-verifier", "fix-review": "code-fix-review" },
}

/** The `quick` workflow for code: `logic` alone, whatever the size of the change. */
export const quickCode: Workflow = {
  ...code,
  reviewers: () => ["logic"],
  maxRounds: 3,
  reviewsFixes: false,
  looksOnce: true,
}

function hasPlan({ target }: Run): boolean {
  return target.kind === "diff" && target.plan !== null
}

/** Gives a reviewer one slot for each part of the diff, with the brief for that part. */
function slotsOf(role: string, run: Run, roles: readonly string[]): ReviewerSlot[] | undefined {
  if (role === "fix-review") return undefined
  const diff = run.current.diff ?? NO_DIFF
  const parts = partsOf(diff)
  const tasks = role === "spec" ? taskList(diff.tasks) : ""
  // One part cannot show whether a requirement is met, so `spec` gets the list of all files while others read the
  // parts.
  if (role === "spec" && parts.length > 1 && roles.some((other) => other !== role && other !== "fix-review")) {
    return [{ name: role, role, brief: joinParagraphs(WHOLE_DIFF_BRIEF, tasks) }]
  }
  const takenOver = Object.entries(STAND_IN_BRIEFS).flatMap(([other, brief]) => (roles.includes(other) ? [] : brief))
  return parts.map((files, part) => {
    const share = `Review part ${part + 1} only; others have the rest. Read their files wherever yours depend on them.`
    const brief = [parts.length > 1 && share, tasks, ...(role === "logic" ? [...takenOver, ...concernsOf(files)] : [])]
    const slot = { name: role, role, brief: joinParagraphs(...brief) }
    return parts.length > 1 ? { ...slot, name: `${role}-${part + 1}`, part } : slot
  })
}
