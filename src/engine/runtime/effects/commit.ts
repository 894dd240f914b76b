import { joinParagraphs } from "../../base/text/paragraphs.ts"
import { oneLine } from "../../base/text/printable.ts"
import { TRAILER } from "../../diff/repository.ts"
import type { RunEvent } from "../../schema/events.ts"
import type { Run } from "../../schema/state.ts"
import type { Target } from "../../schema/target.ts"
import { findingsById } from "../../state/select.ts"

type Writes = Run["writes"]

/** Makes one commit of what the run has written since its last one. */
export async function commit(run: Run, target: Target): Promise<RunEvent> {
  if (!target.commit || !target.uncommittable) throw new Error("Only a review of code can commit its edits")
  const writes = run.writes.filter((write) => write.awaitsCommit)
  const written = writes.flatMap((write) => write.changes)
  const left = withRelatedPaths(new Set(await target.uncommittable(written)), writes)
  const changes = written.filter(({ path }) => !left.has(path))
  const why = "they depend on uncommitted work, which --commit leaves alone"
  return {
    type: "committed",
    commit: changes.length > 0 ? await target.commit(changes, commitMessage(run, writes, left)) : null,
    caveat: left.size > 0 ? `The edits to ${[...left].join(", ")} are not committed: ${why}.` : undefined,
  }
}

/** Adds the other files that the same findings' fixes touched, since a fix is committed whole or not at all. */
function withRelatedPaths(paths: ReadonlySet<string>, writes: Writes): ReadonlySet<string> {
  const touched = writes
    .flatMap(({ rulings }) => rulings)
    .filter((ruling) => ruling.paths.some((one) => paths.has(one)))
  const wider = paths.union(new Set(touched.flatMap((ruling) => ruling.paths)))
  return wider.size > paths.size ? withRelatedPaths(wider, writes) : paths
}

function commitMessage(run: Run, writes: Writes, left: ReadonlySet<string>): string {
  const fixes = writes
    .flatMap(({ purpose, rulings }) => (purpose === "fix" ? rulings : []))
    .filter(({ paths }) => !paths.some((path) => left.has(path)))
  const titles = findingsById(
    run,
    fixes.map(({ id }) => id),
  ).map(({ lead }) => `- ${oneLine(lead.title)}`)
  const trailer = `${TRAILER}: ${run.id}/${run.commits.length + 1}`
  return joinParagraphs(commitSubject(run, writes), titles.join("\n"), trailer)
}

function commitSubject(run: Run, writes: Writes): string {
  const purposes = writes.map(({ purpose }) => purpose)
  if (purposes.includes("draft")) return oneLine(run.task)
  return purposes.includes("fix")
    ? `Fix the findings of review round ${run.rounds.length}`
    : "Take back a review's fixes"
}
