import { shortCommit } from "../../engine/diff/repository.ts"
import { queryGit } from "../../engine/repo/git.ts"
import type { Finding, Run } from "../../engine/schema/state.ts"
import type { PullRef } from "../../engine/schema/target.ts"
import { isReviewed, isUnresolved, lastRound } from "../../engine/state/select.ts"
import type { PostedComment } from "./forge.ts"
import { type FindingMarker, markerOf, pairUp, readMarkers, writeMarker } from "./markers.ts"

export interface MarkedFinding {
  finding: Finding
  marker: FindingMarker
}

/** How a run's findings relate to what is already on the pull request. */
export interface PostingHistory {
  /** The findings that have not been posted. */
  unposted: MarkedFinding[]
  /** The earlier comments to rewrite, because findings in them are fixed. */
  edits: { comment: PostedComment; body: string }[]
  fixedCount: number
  /** The status in the newest summary that was posted. */
  lastStatus: string | undefined
}

type Posted = { comment: PostedComment; marker: FindingMarker; text: string }

/** Whether every reviewer has answered. Only then does a finding's absence mean anything. */
export function isComplete(run: Run): boolean {
  const round = lastRound(run)
  return round !== undefined && round.slots.length > 0 && isReviewed(run, round)
}

/** Compares a run with the markers in `comments`. Nothing counts as fixed unless the run is of the newest commit. */
export async function postingHistoryOf(
  run: Run,
  pull: PullRef,
  comments: PostedComment[],
  isNewest: boolean,
): Promise<PostingHistory> {
  const markers = comments.flatMap((comment) => readMarkers(comment.body).map((read) => ({ comment, ...read })))
  // A finding that returns after it was marked as fixed is posted again, unless a person has closed its thread.
  const posted = markers.flatMap(({ marker, ...rest }): Posted[] =>
    marker.kind === "finding" && (!marker.isFixed || rest.comment.isResolved) ? [{ marker, ...rest }] : [],
  )
  const present: MarkedFinding[] = []
  for (const finding of run.findings) present.push({ finding, marker: await markerIn(run, pull, finding) })
  const pairs = pairUp(present, posted)
  const repeated = new Set(pairs.values())

  const fixed: Posted[] = []
  for (const one of isNewest && isComplete(run) ? posted : []) {
    const mayEdit = one.comment.isOwn && !one.comment.isResolved
    if (mayEdit && !repeated.has(one) && (await hasChanged(run, pull, one.marker))) fixed.push(one)
  }
  const notice = `**Fixed** in ${shortCommit(pull.head)}: the file has changed, and a fresh review no longer finds this.`
  const markFixed = (body: string, { marker, text }: Posted): string =>
    body.replace(text, `${writeMarker({ ...marker, isFixed: true })}\n${notice}\n`)
  return {
    unposted: present.filter((one) => isUnresolved(one.finding) && !pairs.has(one)),
    edits: [...Map.groupBy(fixed, ({ comment }) => comment)].map(([comment, inIt]) => ({
      comment,
      body: inIt.reduce(markFixed, comment.body),
    })),
    fixedCount: fixed.length,
    lastStatus: markers.flatMap(({ marker }) => (marker.kind === "summary" ? marker.status : [])).at(-1),
  }
}

async function markerIn(run: Run, pull: PullRef, finding: Finding): Promise<FindingMarker> {
  const { path, line } = finding.lead
  const blob = await blobAt(run, pull, path)
  const text = blob && line !== null ? await queryGit(run.root, ["cat-file", "blob", blob]) : undefined
  return markerOf(finding, text?.split("\n")[(line ?? 0) - 1], blob)
}

/** Whether a finding's file has changed and was open to the reviewers. A model may just miss a defect in the same code. */
async function hasChanged(run: Run, pull: PullRef, { path, blob }: FindingMarker): Promise<boolean> {
  const isLeftOut = run.current.diff?.omitted.some((omission) => omission.path === path)
  return !isLeftOut && (await blobAt(run, pull, path)) !== blob
}

async function blobAt({ root }: Run, { head }: PullRef, path: string): Promise<string> {
  if (path.includes("\0")) return ""
  return (await queryGit(root, ["rev-parse", "--quiet", "--verify", `${head}:${path}`])) ?? ""
}
