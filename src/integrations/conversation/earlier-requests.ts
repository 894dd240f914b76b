import type { Document, Snapshot } from "../../engine/schema/target.ts"
import { displayedDocuments } from "./rules.ts"
import type { Conversation, RequestTarget } from "./schema.ts"

/**
 * Whether `now` is a different plan and not a revision, judged by the share of lines in common. The path cannot tell,
 * because agents reuse one plan file from task to task.
 */
export function isAnotherPlan(before: string, now: string): boolean {
  const linesOf = (text: string): Set<string> => new Set(text.match(/\S.*\S/g))
  const [old, fresh] = [linesOf(before), linesOf(now)]
  const hasSameTitle = old.values().next().value === fresh.values().next().value
  return old.intersection(fresh).size < Math.min(old.size, fresh.size) * (hasSameTitle ? 0.2 : 0.4)
}

/** Finds the conversations about the same plan file or branch, for an agent that gave no conversation id. */
export function earlierRequests(
  recent: readonly Conversation[],
  now: RequestTarget & { root: string },
): Conversation[] {
  const identityOf = ({ target, range }: RequestTarget): unknown =>
    target.kind === "plan" ? target : [target.branch, range]
  return recent.filter(
    ({ root, request }) =>
      root === now.root && request.mode !== "hook" && Bun.deepEquals(identityOf(request), identityOf(now)),
  )
}

/** Whether a snapshot is a version of the conversation's work. Two diffs are if they change a file in common. */
export function isVersionOf({ request }: Conversation, now: Snapshot): boolean {
  const textOf = (documents: Document[]): string => documents.map(({ text }) => text).join("\n")
  const [before, after] = [textOf(request.documents), textOf(displayedDocuments(request.target, now))]
  if (request.target.kind === "plan") return !isAnotherPlan(before, after)
  const filesOf = (list: string): Set<string> => new Set(list.match(/^- .*/gm))
  return !filesOf(before).isDisjointFrom(filesOf(after))
}
