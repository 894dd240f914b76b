import { oneLine } from "../../engine/base/text/printable.ts"
import { changedLines } from "../../engine/diff/lines.ts"
import { NO_MODEL_CONNECTED } from "../../engine/rules/interpret-triage.ts"
import type { ChangedFile } from "../../engine/schema/diff.ts"
import type { CheckedEvidence, Evidence } from "../../engine/schema/findings.ts"
import type { Session } from "../../engine/schema/session.ts"
import type { Finding, Run } from "../../engine/schema/state.ts"
import type { Snapshot } from "../../engine/schema/target.ts"
import { commentOf } from "../../engine/state/comments.ts"
import { findingsOfRound, isUnresolved } from "../../engine/state/select.ts"
import { type Exchange, exchangesOf } from "../../engine/state/threads.ts"
import { decisionLabel } from "../text/decision.ts"
import { detailLines } from "../text/detail.ts"
import { joinWithDots } from "../text/layout.ts"
import { findQuote, locateReport } from "../text/source.ts"
import { dim, warning } from "../text/style.ts"
import { changesBetween, comparePlan, lazyComparison } from "./changes.ts"
import {
  type Citation,
  type Comparison,
  type MarginNote,
  type Material,
  noteIdOf,
  type ReaderFile,
  spanOf,
} from "./material.ts"

const materials = new WeakMap<Run, { round: number; material: Material }>()
const filesBySnapshot = new WeakMap<Snapshot, ReaderFile[]>()
const comparisonsBySnapshot = new WeakMap<Snapshot, Map<string, Comparison>>()

/** Returns a run's present text, with the findings of `round` and the user's questions placed in it. */
export function materialOfRun(session: Session, run: Run, round: number): Material {
  const known = materials.get(run)
  if (known?.round === round) return known.material

  const files = filesBySnapshot.get(run.current) ?? filesOf(run.current)
  filesBySnapshot.set(run.current, files)
  const textOf = (path: string): string | undefined =>
    files.find((file) => file.path === path)?.text || session.textOf(path)
  const threads = Map.groupBy(exchangesOf(run), ({ topic }) => noteIdOf(topic))
  const findings = findingsOfRound(run, round).map((finding) =>
    findingNote(session, run, finding, threads.get(finding.id) ?? []),
  )
  const material: Material = {
    files,
    notes: [...findings, ...[...threads].flatMap(([id, thread]) => threadNote(id, thread, textOf) ?? [])],
    comparisons: comparisonsOf(run, files),
    textOf,
    nextId: `F${run.lastId + 1}`,
    whyNoComments: session.whyReadOnly,
    whyNoQuestions: session.whyReadOnly ?? (run.settings.hasModel ? undefined : NO_MODEL_CONNECTED),
  }
  materials.set(run, { round, material })
  return material
}

function filesOf({ documents, diff }: Snapshot): ReaderFile[] {
  if (!diff) return documents.map((document) => ({ ...document, isProse: true }))
  const texts = new Map(documents.map(({ path, text }) => [path, text]))
  return [
    ...diff.files.map((file) => ({
      path: file.path,
      text: texts.get(file.path) ?? "",
      isProse: false,
      changes: changedLines(file),
      remark: remarkOn(file),
    })),
    ...diff.omitted.map(({ path, why }) => ({
      path,
      text: "",
      isProse: false,
      changes: [],
      remark: `left out: ${why}`,
    })),
  ]
}

function remarkOn({ status, from, note }: ChangedFile): string {
  const change = status === "modified" ? "" : from ? `${status} from ${from}` : status
  return [change, note].filter(Boolean).join(", ")
}

/** Offers the last text that reviewers read and that differs from the present one, and then the first. */
function comparisonsOf({ rounds, current }: Run, files: ReaderFile[]): Comparison[] {
  const earlier = rounds.filter(({ snapshot }) => snapshot.sha256 !== current.sha256)
  const [first, last] = [earlier.find(({ number }) => number === 1), earlier.at(-1)]
  const known = comparisonsBySnapshot.get(current) ?? new Map<string, Comparison>()
  comparisonsBySnapshot.set(current, known)
  return [...new Set([last, first])].flatMap((round) => {
    if (!round) return []
    const since = round.number === 1 ? "the start" : `round ${round.number}`
    const comparison =
      known.get(since) ??
      (current.diff
        ? lazyComparison(since, () => codeChanges(round.snapshot, files))
        : comparePlan(since, round.snapshot.documents, current.documents))
    known.set(since, comparison)
    return [comparison]
  })
}

/** Lists the files that differ from an earlier snapshot of a code review. */
function codeChanges(before: Snapshot, files: ReaderFile[]): ReaderFile[] {
  const earlier = filesOf(before)
  const texts = new Map(earlier.map(({ path, text }) => [path, text]))
  const changed = files.map((file) => {
    const old = texts.get(file.path)
    // A file that was no part of the change then had its base text, so its diff is what changed since.
    return old === undefined ? file : { ...file, remark: "", changes: changesBetween(old, file.text) }
  })
  const dropped = earlier.filter(({ path }) => !files.some((file) => file.path === path))
  return [
    ...changed.filter(({ changes }) => changes?.length),
    ...dropped.map((file) => ({ ...file, text: "", changes: [], remark: "no longer part of the change" })),
  ]
}

function findingNote(session: Session, run: Run, finding: Finding, thread: Exchange[]): MarginNote {
  const { id, severity, lead, reports, note } = finding
  const position = locateReport(session, lead)
  const comment = commentOf(finding)
  const isSettled = !isUnresolved(finding)
  const isLost = !isSettled && !run.current.diff && lead.quoteStanding === "holds" && !position.quote
  const status = comment && !isSettled ? dim("your comment") : dim(Bun.stripANSI(decisionLabel(run, finding)))
  const cited = [lead, ...reports].flatMap(({ evidence }) => evidence)
  const citations = [...cited, ...(finding.verification?.verdict?.evidence ?? [])].flatMap(
    (piece) => citationOf(piece) ?? [],
  )
  return {
    id,
    path: lead.path,
    quote: lead.quote,
    ...spanOf(position.text, position),
    severity,
    title: lead.title,
    status: joinWithDots([status, isLost && warning("the passage has changed")]),
    isSettled,
    comment,
    finding: {
      note,
      evidence: [...new Map(citations.map((own) => [`${own.path}:${own.line}`, own])).values()],
      detail: (width) => detailLines(run, finding, width, true),
    },
    topic: { finding: id },
    thread,
  }
}

function citationOf({ kind, source, quote, line }: Evidence & Partial<CheckedEvidence>): Citation | undefined {
  const [, path = source, named] = /^(.*?)(?::|#L)(\d+)(?:[-:]L?\d+)?$/.exec(source.trim()) ?? []
  return kind === "file" ? { path, line: line ?? (named ? Number(named) : null), quote } : undefined
}

function threadNote(id: string, thread: Exchange[], textOf: Material["textOf"]): MarginNote | undefined {
  const [first] = thread
  if (!first || "finding" in first.topic) return undefined
  const { topic, question } = first
  const text = textOf(topic.path) ?? ""
  return {
    id,
    ...topic,
    ...spanOf(text, findQuote(text, topic)),
    title: `You asked: ${oneLine(question)}`,
    status: "",
    isSettled: false,
    topic,
    thread,
  }
}
