import { type Texts, textsOf } from "../repo/texts.ts"
import type { Backend } from "../schema/backend.ts"
import type { Run } from "../schema/state.ts"
import type { Snapshot, Target } from "../schema/target.ts"

/** Everything that a run works with besides its log. */
export interface Workspace {
  target: Target
  backend: Backend | undefined
  /** The instructions of the repository's own reviewers, by name. */
  customReviewers: ReadonlyMap<string, string>
  rejectionsFile: string
  /** Absolute paths that no agent may see. */
  hidden: string[]
}

export function textsIn(workspace: Workspace, run: Run, snapshot: Snapshot = run.current): Texts {
  return textsOf(run.root, workspace.hidden, workspace.target, snapshot)
}
