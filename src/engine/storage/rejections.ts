import { existsSync } from "node:fs"
import { dirname, join } from "node:path"
import { type Rejection, RejectionsFile } from "../schema/rejections.ts"
import type { Run } from "../schema/state.ts"
import { makePrivateDir, type Store, shortHash, writePrivateFile } from "./store.ts"
import { readVersioned, type StoredFormat } from "./versioned.ts"

const FORMAT: StoredFormat = {
  name: "file of remembered rejections",
  version: 1,
  remedy: "Move it away to forget them.",
}

export function rejectionsFile(store: Store, targetName: string): string {
  return join(store.dir, "rejections", `${shortHash(targetName)}.json`)
}

export function readRejections(file: string): Rejection[] {
  if (!existsSync(file)) return []
  return readVersioned(FORMAT, file, RejectionsFile.parse).rejections
}

/** Gives the rejections from other runs that still stand. */
export function earlierRejections(file: string, run: Run): Rejection[] {
  return readRejections(file).filter((rejection) => !isFromRun(rejection, run) && rejection.overruledIn === null)
}

function isFromRun(rejection: Rejection, run: Run): boolean {
  return rejection.id.startsWith(`${run.id}/`)
}

/** Stores the findings that the user rejected in this run, and marks the earlier rejections that the user overruled. */
export function saveRejections(file: string, run: Run): void {
  const byUser = run.findings.filter((finding) => finding.decision.by === "user")
  const overruled = new Set(
    byUser.filter(({ decision }) => decision.state !== "open").map((finding) => finding.remembered),
  )
  const stored = readRejections(file)
  const rejections = [
    ...stored
      .filter((rejection) => !isFromRun(rejection, run))
      .map((rejection) => {
        const elsewhere = rejection.overruledIn === run.id ? null : rejection.overruledIn
        return { ...rejection, overruledIn: overruled.has(rejection.id) ? run.id : elsewhere }
      }),
    ...byUser
      .filter((finding) => finding.decision.state === "rejected")
      .map(({ id, severity, note, reports }) => ({ id: `${run.id}/${id}`, severity, note, reports }))
      .map((own) => ({ ...own, overruledIn: stored.find(({ id }) => id === own.id)?.overruledIn ?? null })),
  ]
  if (Bun.deepEquals(rejections, stored)) return
  makePrivateDir(dirname(file))
  writePrivateFile(file, JSON.stringify({ format: FORMAT.version, rejections }))
}
