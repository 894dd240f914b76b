import { focusOf } from "../diff/focus.ts"
import { partsOf } from "../diff/parts.ts"
import { NO_DIFF } from "../diff/schema.ts"
import { taskList, unfiledGaps } from "../diff/tasks.ts"
import type { Seat } from "../run/events.ts"
import type { Run } from "../run/state.ts"
import type { Depth } from "../run/target.ts"
import type { Workflow } from "./workflow.ts"

export const CODE_REVIEWERS = ["logic", "design", "spec"]

const HOW_MANY: Record<Depth, number> = { light: 1, standard: 2, deep: 3 }

const ALONE =
  "No design reviewer takes part, so also report a broken convention, a second copy of existing code, a stated " +
  "aim that the change misses, or changed behaviour without a test."

export const code: Workflow = {
  reviewers: (depth, run) => [...CODE_REVIEWERS.slice(0, HOW_MANY[depth]), ...(hasPlan(run) ? ["spec"] : [])],
  seatsOf,
  impliedFindings: (role, answer, { diff }) => (role === "spec" ? unfiledGaps(diff?.tasks ?? [], answer) : []),
  blocksAt: "major",
  maxRounds: 5,
  gate: false,
  reviewsFixes: true,
  fixesInParallel: true,
  prompts: { fixer: "code-fixer", verifier: "code-verifier", "fix-review": "code-fix-review" },
}

function hasPlan({ target }: Run): boolean {
  return target.kind === "diff" && target.plan !== null
}

function seatsOf(role: string, run: Run, roles: readonly string[]): Seat[] | undefined {
  if (role === "fix-review") return undefined
  const diff = run.current.diff ?? NO_DIFF
  const parts = partsOf(diff)
  const tasks = role === "spec" ? taskList(diff.tasks) : ""
  // Whether a requirement is met cannot be told from a part, so `spec` takes the whole while others read the lines.
  if (role === "spec" && parts.length > 1 && roles.some((other) => other !== role && other !== "fix-review")) {
    return [{ name: role, role, brief: tasks }]
  }
  return parts.map((files, part) => {
    const share = `Review part ${part + 1} only; others have the rest. Read their files wherever yours depend on them.`
    const brief = [
      parts.length > 1 && share,
      tasks,
      role === "logic" && !roles.includes("design") && ALONE,
      ...(role === "logic" ? focusOf(files) : []),
    ]
    const seat = { name: role, role, brief: brief.filter(Boolean).join("\n\n") }
    return parts.length > 1 ? { ...seat, name: `${role}-${part + 1}`, part } : seat
  })
}
