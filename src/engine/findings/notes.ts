import { diffLines } from "diff"
import type { Run } from "../run/state.ts"
import type { Document, Snapshot } from "../run/target.ts"
import { oneLine } from "../text/printable.ts"
import { NOTE, userReport } from "./own-reports.ts"
import type { Report } from "./schema.ts"

const LONGEST_TITLE = 100
const FIX = "Work what the note says into the plan, so that every task agrees with it."

/** A blocker for each passage that the user has written into the plan since the run last saw it. */
export function notesIn(run: Run, snapshot: Snapshot): { id: string; report: Report }[] {
  return snapshot.documents
    .flatMap((document) =>
      additions(
        run.current.documents.find(({ path }) => path === document.path),
        document,
      ),
    )
    .map(({ path, line, text }, index) => {
      const id = `F${run.lastId + index + 1}`
      const quote = text.split("\n", 1)[0]?.trim() ?? ""
      const words = { severity: "blocker", title: titleOf(text), problem: text, path, line, quote } as const
      return { id, report: { ...userReport(id, run.rounds.length, words), category: NOTE, fix: FIX } }
    })
}

function additions(before: Document | undefined, after: Document): { path: string; line: number; text: string }[] {
  let line = 1
  return diffLines(`${before?.text ?? ""}\n`, `${after.text}\n`, { ignoreWhitespace: true }).flatMap((part) => {
    const start = line + (/^\s*\n/.exec(part.value)?.[0].split("\n").length ?? 1) - 1
    if (!part.removed) line += part.count
    return part.added && /[\p{L}\p{N}]/u.test(part.value)
      ? [{ path: after.path, line: start, text: part.value.trim() }]
      : []
  })
}

function titleOf(text: string): string {
  const words = [...oneLine(text.replace(/<!--|-->|^[\s>#*-]+/gm, " "))]
  return words.length > LONGEST_TITLE ? `${words.slice(0, LONGEST_TITLE - 1).join("")}…` : words.join("")
}
