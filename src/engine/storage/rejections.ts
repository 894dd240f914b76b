import { existsSync, readFileSync } from "node:fs"
import { dirname, join } from "node:path"
import { UserError } from "../base/errors.ts"
import { writeAtomically } from "../repo/atomic.ts"
import { REJECTIONS_FORMAT } from "../schema/formats.ts"
import type { Rejection } from "../schema/rejections.ts"
import type { Run } from "../schema/state.ts"
import { makePrivateDir, type Store, shortHash } from "./store.ts"

export function rejectionsFile(store: Store, targetName: string): string {
  return join(store.dir, "rejections", `${shortHash(targetName)}.json`)
}

export function readRejections(file: string): Rejection[] {
  if (!existsSync(file)) return []
  // Most targets have no such file, and their first frame need not wait for zod.
  const { RejectionsFile }: typeof import("../schema/rejections.ts") = require("../schema/rejections.ts")
  try {
    return RejectionsFile.parse(JSON.parse(readFileSync(file, "utf8"))).rejections
  } catch {
    throw new UserError(
      `The remembered rejections in ${file} are damaged, or from a newer version. Upgrade review-tui, or move that file away to forget them.`,
    )
  }
}

export function earlierRejections(file: string, run: Run): Rejection[] {
  return readRejections(file).filter((rejection) => !isFromRun(rejection, run) && rejection.overruledIn === null)
}

function isFromRun(rejection: Rejection, run: Run): boolean {
  return rejection.id.startsWith(`${run.id}/`)
}

/** Brings the file in line with the run: the user's rejections go in, and those that they overruled are marked. */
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
  writeAtomically(file, Buffer.from(JSON.stringify({ format: REJECTIONS_FORMAT, rejections })), 0o600)
}
