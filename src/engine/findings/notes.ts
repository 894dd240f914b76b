import { diffLines } from "diff"
import { oneLine, printable } from "../base/text/printable.ts"
import type { Report } from "../schema/findings.ts"
import { NOTE_CATEGORY, userReport } from "../schema/own-reports.ts"
import type { Run } from "../schema/state.ts"
import type { Document, Snapshot } from "../schema/target.ts"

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
      return { id, report: { ...userReport(id, run.rounds.length, words), category: NOTE_CATEGORY, fix: FIX } }
    })
}

function additions(before: Document | undefined, after: Document): { path: string; line: number; text: string }[] {
  const old = before?.text ?? ""
  if (wordingOf(old) === wordingOf(after.text)) return []
  const parts = diffLines(`${old}\n`, `${after.text}\n`, { ignoreWhitespace: true })
  let line = 1
  return parts.flatMap((part, at) => {
    const start = line + (/^\s*\n/.exec(part.value)?.[0].split("\n").length ?? 1) - 1
    if (!part.removed) line += part.count
    if (!part.added || !/[\p{L}\p{N}]/u.test(part.value)) return []
    const replaced = parts[at - 1]
    const isReformatted = replaced?.removed && wordingOf(replaced.value) === wordingOf(part.value)
    return isReformatted ? [] : [{ path: after.path, line: start, text: part.value.trim() }]
  })
}

/** What is left when an editor or a formatter has had its way with wrapping, bullets, emphasis, tables and quotes. */
function wordingOf(text: string): string {
  return printable(text)
    .normalize("NFKC")
    .replace(/^[ >]*(?:[-+]|\d+[.)]) |^[ |:=-]+$/gm, "")
    .replace(/[\s*_\\|#"'‘’“”\u200b]/g, "")
}

function titleOf(text: string): string {
  const words = [...oneLine(text.replace(/<!--|-->|^[\s>#*-]+/gm, " "))]
  return words.length > LONGEST_TITLE ? `${words.slice(0, LONGEST_TITLE - 1).join("")}…` : words.join("")
}
