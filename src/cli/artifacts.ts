import { mkdirSync } from "node:fs"
import { join } from "node:path"
import { messageOf } from "../engine/base/errors.ts"
import { artifactFolderName } from "../engine/repo/artifact-folder.ts"
import { writeAtomically } from "../engine/repo/atomic.ts"
import type { RunEvent } from "../engine/schema/events.ts"
import type { Session } from "../engine/schema/session.ts"
import type { Run } from "../engine/schema/state.ts"
import { roundFiles, summaryFile } from "../report/round-files.ts"

/** The events at which the files are written, so that a killed run leaves its finished rounds behind. */
const MILESTONES: readonly RunEvent["type"][] = ["round_started", "fix_planned", "written"]

/** Writes each round's files as the run goes. Call the returned function at the end to write them all. */
export function keepArtifacts(session: Session, folder: string): () => string {
  session.subscribe((update) => {
    if (update.kind === "event" && MILESTONES.includes(update.event.type)) {
      write(update.run, folder, update.run.rounds.length - 1)
    }
  })
  return () => writeAllArtifacts(session.run, folder)
}

export function writeAllArtifacts(run: Run, folder: string): string {
  return write(run, folder, 1)
}

/**
 * Writes the files, and returns a line that says where. A failure is not fatal, since the run's log has the same data.
 */
function write(run: Run, folder: string, fromRound: number): string {
  const own = join(folder, artifactFolderName(run.id))
  const put = (place: string, files: Record<string, string>): void => {
    mkdirSync(place, { recursive: true })
    for (const [name, text] of Object.entries(files)) writeAtomically(join(place, name), Buffer.from(text))
  }
  try {
    put(own, summaryFile(run))
    for (const round of run.rounds.filter(({ number }) => number >= fromRound)) {
      put(join(own, `round-${round.number}`), roundFiles(run, round))
    }
    return `Each round's files are in ${own}`
  } catch (error) {
    return `The rounds' files could not be written (${messageOf(error)}). Try: review-tui report ${run.id} --artifacts DIR`
  }
}
