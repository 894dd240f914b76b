import type { Document, Snapshot } from "../../engine/schema/target.ts"
import type { Conversation, Request } from "./schema.ts"
import { shownOf } from "./shown.ts"

/** Agents keep one plan file from task to task, so only the text can tell another plan from a revision. */
export function isAnotherPlan(before: string, now: string): boolean {
  const linesOf = (text: string): Set<string> => new Set(text.match(/\S.*\S/g))
  const [old, fresh] = [linesOf(before), linesOf(now)]
  const hasSameTitle = old.values().next().value === fresh.values().next().value
  return old.intersection(fresh).size < Math.min(old.size, fresh.size) * (hasSameTitle ? 0.2 : 0.4)
}

type Subject = Pick<Request, "target" | "range">

/** The conversations about the same plan's file or the same branch, for an agent that names none of them. */
export function forerunnersOf(recent: readonly Conversation[], now: Subject & { root: string }): Conversation[] {
  const placeOf = ({ target, range }: Subject): unknown => (target.kind === "plan" ? target : [target.branch, range])
  return recent.filter(
    ({ root, request }) =>
      root === now.root && request.mode !== "hook" && Bun.deepEquals(placeOf(request), placeOf(now)),
  )
}

/** Code is a version of other code if the two change a file in common. */
export function isVersionOf({ request }: Conversation, now: Snapshot): boolean {
  const textOf = (documents: Document[]): string => documents.map(({ text }) => text).join("\n")
  const [before, after] = [textOf(request.documents), textOf(shownOf(request.target, now))]
  if (request.target.kind === "plan") return !isAnotherPlan(before, after)
  const filesOf = (list: string): Set<string> => new Set(list.match(/^- .*/gm))
  return !filesOf(before).isDisjointFrom(filesOf(after))
}
