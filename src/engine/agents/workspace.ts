import { existsSync } from "node:fs"
import { join } from "node:path"
import { artifactFoldersIn } from "../repo/artifact-folder.ts"
import type { CustomReviewer } from "../repo/reviewers.ts"
import { type Texts, textsOf } from "../repo/texts.ts"
import type { Backend, Scope } from "../schema/backend.ts"
import type { Run } from "../schema/state.ts"
import { RECORDS_FOLDER, type Snapshot, type Target } from "../schema/target.ts"

/** Everything that a run works with besides its log. */
export interface Workspace {
  target: Target
  backend: Backend | undefined
  /** The repository's own reviewers, by name. */
  customReviewers: ReadonlyMap<string, CustomReviewer>
  rejectionsFile: string
  /** Absolute paths that no agent may see. */
  hidden: string[]
}

export function textsIn(workspace: Workspace, run: Run, snapshot: Snapshot = run.current): Texts {
  return textsOf(run.root, workspace.hidden, workspace.target, snapshot)
}

/** The files that agents and their commands may see. */
export function scopeOf({ target, hidden }: Workspace, run: Run, snapshot: Snapshot): Scope {
  const root = target.folder?.() ?? run.root
  // Records hold earlier findings, which a fresh reviewer must not see.
  const records = [join(root, RECORDS_FOLDER)].filter(existsSync)
  return {
    root,
    hidden: [
      ...hidden,
      ...records,
      ...artifactFoldersIn(run.settings.artifacts),
      ...(target.withheld?.(snapshot) ?? []),
    ],
    planAt: run.target.kind === "plan" ? (path) => target.textOf(path, snapshot) : undefined,
    checkout: run.origin,
    commit: (run.target.kind === "diff" && run.target.head) || run.target.pull?.head,
  }
}
