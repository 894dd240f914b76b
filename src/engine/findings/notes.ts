import { diffLines } from "diff/lib/diff/line.js"
import { oneLine, printable } from "../base/text/printable.ts"
import type { Report } from "../schema/findings.ts"
import { NOTE_CATEGORY, userReport } from "../schema/own-reports.ts"
import type { Run } from "../schema/state.ts"
import type { Document, Snapshot } from "../schema/target.ts"

const MAX_TITLE_LENGTH = 100
const FIX = "Work what the note says into the plan, so that every task agrees with it."

/** Makes a blocker of each passage that the user has written into the plan since the run last read it. */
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
      const words = { severity: "blocker", title: noteTitle(text), problem: text, path, line, quote } as const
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

/** Reduces a text to its wording, without the wrapping, bullets, emphasis, tables and quotes that formatters change. */
function wordingOf(text: string): string {
  return printable(text)
    .normalize("NFKC")
    .replace(/^[ >]*(?:[-+]|\d+[.)]) |^[ |:=-]+$/gm, "")
    .replace(/[\s*_\\|#"'‘’“”\u200b]/g, "")
}

function noteTitle(text: string): string {
  const words = [...oneLine(text.replace(/<!--|-->|^[\s>#*-]+/gm, " "))]
  return words.length > MAX_TITLE_LENGTH ? `${words.slice(0, MAX_TITLE_LENGTH - 1).join("")}…` : words.join("")
}
