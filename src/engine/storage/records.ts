import { existsSync, mkdirSync, readdirSync } from "node:fs"
import { dirname, isAbsolute, join } from "node:path"
import { z } from "zod"
import { UserError } from "../base/errors.ts"
import { whyUnwanted } from "../diff/path-filter.ts"
import { resolveInside } from "../repo/access.ts"
import { writeAtomically } from "../repo/atomic.ts"
import { caveatsOf } from "../rules/conditions.ts"
import { outcomeOf } from "../rules/outcome.ts"
import { slotNameOf } from "../schema/call-keys.ts"
import { Report, Severity } from "../schema/findings.ts"
import { checkReport } from "../schema/own-reports.ts"
import type { Rejection } from "../schema/rejections.ts"
import type { Run } from "../schema/state.ts"
import { RECORDS_FOLDER, targetName } from "../schema/target.ts"
import { lastRound } from "../state/select.ts"
import { readRejections, rejectionsFile } from "./rejections.ts"
import { findRun, loadRun } from "./runs.ts"
import { type Store, shortHash } from "./store.ts"
import { textHashes, VerdictCollector } from "./verdicts.ts"
import { readVersioned, type StoredFormat } from "./versioned.ts"

// A record shares a run's pass and rejections through the repository. Anyone who can commit can write one, so it counts
// only where the user gives --trust-records.

const FORMAT: StoredFormat = { name: "record", version: 1, remedy: 'Delete it, and run "review-tui record" again.' }

const Wording = Report.pick({
  title: true,
  problem: true,
  scenario: true,
  fix: true,
  path: true,
  line: true,
  quote: true,
  rule: true,
  subject: true,
})

const RecordedRejection = z.object({
  id: z.string(),
  severity: Severity,
  by: z.enum(["user", "verifier"]),
  reason: z.string(),
  reports: z.array(Wording).min(1),
})
type RecordedRejection = z.infer<typeof RecordedRejection>

const Pass = z.object({
  run: z.string(),
  status: z.enum(["passed", "conditional"]),
  reviewed_at: z.iso.datetime(),
  /** The hash of each reviewed file's text, by its path. */
  documents: z.record(z.string(), z.string()),
  spec: z.object({ path: z.string(), sha256: z.string().optional() }).nullable(),
  workflow: z.string(),
  /** `model` names the back end and the model. It is null for a run from before models were logged. */
  reviewers: z.array(z.object({ name: z.string(), model: z.string().nullable() })),
  caveats: z.array(z.string()),
})

const SharedRecord = z.object({ target: z.string(), pass: Pass.nullable(), rejections: z.array(RecordedRejection) })
export type SharedRecord = z.infer<typeof SharedRecord>

function recordPath(target: string): string {
  const readable = target.replace(/[^\w.-]+/g, "-").slice(-60)
  return `${RECORDS_FOLDER}/${readable}-${shortHash(target).slice(0, 6)}.json`
}

/** Where a record lies on disk. A link in the repository must not lead a read or a write out of it. */
function fileAt(root: string, path: string): string {
  const place = resolveInside(root, path)
  if (!place.ok) throw new UserError(`The record cannot be used: ${place.why}.`)
  return place.absolute
}

export function readRecords(root: string): SharedRecord[] {
  if (!existsSync(join(root, RECORDS_FOLDER))) return []
  return readdirSync(fileAt(root, RECORDS_FOLDER))
    .filter((name) => name.endsWith(".json"))
    .sort()
    .map((name) => readVersioned(FORMAT, fileAt(root, `${RECORDS_FOLDER}/${name}`), SharedRecord.parse))
}

/** The rejections that the repository's records hold for one plan or branch, in the form that the merge takes. */
export function recordedRejections(root: string, target: string): Rejection[] {
  const recorded = readRecords(root).flatMap((record) => (record.target === target ? record.rejections : []))
  return recorded.map(({ id, severity, reason, reports }) => ({
    id,
    severity,
    note: reason,
    overruledIn: null,
    isRecorded: true,
    reports: reports.map((wording, at) => ({
      ...checkReport({ ...wording, severity, rule: "", subject: "", repair: [] }, 0),
      ...wording,
      id: `${id}#${at}`,
      reviewer: wording.rule ? "check" : "record",
    })),
  }))
}

/** Writes a run's pass and its target's rejections. Rejections that colleagues recorded stay, unless the user overruled them. */
export function writeRecord(store: Store, id: string | undefined): { path: string; record: SharedRecord } {
  const collector = new VerdictCollector()
  const { run } = loadRun(findRun(store, id).file, (event, state) => collector.add(event, state))
  if (run.current.documents.some(({ path }) => isAbsolute(path))) {
    throw new UserError(
      `Run ${run.id} reviewed a plan outside the repository, which no colleague has. Move it in, and review it there.`,
    )
  }
  const target = targetName(run.target)
  const path = recordPath(target)
  const file = fileAt(store.root, path)
  const earlier = existsSync(file) ? readVersioned(FORMAT, file, SharedRecord.parse) : undefined
  const record = {
    target,
    pass: passOf(run, collector),
    rejections: rejectionsOf(store, run, earlier?.rejections ?? []),
  }
  if (!record.pass && record.rejections.length === 0 && !earlier) {
    const { status, reason } = outcomeOf(run)
    const unsigned = status === "conditional" ? "Its conditions are not signed off" : reason
    const why = isPartial(run) ? "It reviewed only part of the change" : unsigned
    throw new UserError(`Run ${run.id} has neither a pass nor a rejection to record. ${why}.`)
  }
  mkdirSync(dirname(file), { recursive: true })
  writeAtomically(file, Buffer.from(`${JSON.stringify({ format: FORMAT.version, ...record }, null, 2)}\n`))
  return { path, record }
}

/** Whether the user chose only some of the branch's work for this run, so that its pass is not one of the whole. */
function isPartial({ target, current }: Run): boolean {
  if (target.kind === "plan") return false
  const isUnwanted = ({ path }: { path: string }): boolean => whyUnwanted(target.filter, [path]) !== undefined
  return Boolean(target.staged || target.since || current.diff?.omitted.some(isUnwanted))
}

function passOf(run: Run, collector: VerdictCollector): SharedRecord["pass"] {
  const { status } = outcomeOf(run)
  const [verdict] = collector.verdicts(run)
  if (isPartial(run)) return null
  if (status !== "passed" && !(status === "conditional" && run.signedOff)) return null
  return {
    run: run.id,
    status,
    reviewed_at: new Date(verdict?.at ?? run.updatedAt).toISOString(),
    documents: textHashes(run.current.documents),
    spec: verdict?.spec ?? null,
    workflow: run.settings.workflow,
    reviewers: Object.entries(run.answers)
      .flatMap(([key, { model = null }]) => {
        const name = slotNameOf(key, lastRound(run)?.number)
        return name ? { name, model } : []
      })
      .sort((a, b) => a.name.localeCompare(b.name)),
    caveats: caveatsOf(run),
  }
}

function rejectionsOf(store: Store, run: Run, earlier: readonly RecordedRejection[]): RecordedRejection[] {
  const remembered = readRejections(rejectionsFile(store, targetName(run.target)))
  const byUser = remembered.map(({ id, severity, note, reports }) => ({
    id,
    severity,
    by: "user",
    reason: note,
    reports,
  }))
  const byVerifier = run.findings
    .filter(({ decision }) => decision.state === "rejected" && decision.by === "verifier")
    .map(({ id, severity, decision, reports }) => ({
      id: `${run.id}/${id}`,
      severity,
      by: "verifier",
      reason: decision.reason,
      reports,
    }))
  const overruled = new Set([
    ...remembered.flatMap(({ id, overruledIn }) => (overruledIn === null ? [] : id)),
    ...run.findings.flatMap(({ id, decision, remembered }) =>
      decision.state === "rejected" ? [] : [`${run.id}/${id}`, remembered],
    ),
  ])
  const all = [...earlier, ...byUser, ...byVerifier].map((one) => RecordedRejection.parse(one))
  return [...new Map(all.map((one) => [one.id, one])).values()].filter(({ id }) => !overruled.has(id))
}
