import { oneLine } from "../../text/printable.ts"
import type { RunEvent } from "../events.ts"
import { findingsById } from "../select.ts"
import type { Run } from "../state.ts"
import type { Target } from "../target.ts"

/** Makes one commit of what the run has written since its last one. */
export async function commit(run: Run, target: Target): Promise<RunEvent> {
  if (!target.commit) throw new Error("Only a review of code can commit its edits")
  const writes = run.writes.filter((write) => write.commit === null)
  const changes = writes.flatMap((write) => write.changes)
  return { type: "committed", commit: await target.commit(changes, messageFor(run, writes)) }
}

function messageFor(run: Run, writes: Run["writes"]): string {
  const fixed = findingsById(
    run,
    writes.flatMap(({ purpose, rulings }) => (purpose === "fix" ? rulings.map(({ id }) => id) : [])),
  )
  const round = run.rounds.length
  const other = round === 0 ? oneLine(run.task) : "Take back the fixes of a review"
  const subject = fixed.length > 0 ? `Fix the findings of review round ${round}` : other
  const list = fixed.map(({ lead }) => `- ${oneLine(lead.title)}`).join("\n")
  return [subject, list, `Review-Run: ${run.id}/${run.writes.length}`].filter(Boolean).join("\n\n")
}
