import type { Snapshot } from "../../engine/run/target.ts"
import type { Conversation, Request } from "./schema.ts"

/** Agents keep one plan file from task to task, so only the text can tell another plan from a revision. */
export function isAnotherPlan(before: string, now: string): boolean {
  const linesOf = (text: string): Set<string> => new Set(text.match(/\S.*\S/g))
  const [old, fresh] = [linesOf(before), linesOf(now)]
  const hasSameTitle = old.values().next().value === fresh.values().next().value
  return old.intersection(fresh).size < Math.min(old.size, fresh.size) * (hasSameTitle ? 0.2 : 0.4)
}

/** The conversations about the same plan's file, for an agent that submits it again and names none of them. */
export function forerunnersOf(
  recent: readonly Conversation[],
  { root, target }: Pick<Conversation, "root"> & Pick<Request, "target">,
): Conversation[] {
  if (target.kind !== "plan") return []
  return recent.filter(
    (other) => other.root === root && other.request.mode !== "hook" && Bun.deepEquals(other.request.target, target),
  )
}

export function isVersionOf({ request }: Conversation, now: Snapshot): boolean {
  const textOf = ({ documents }: Pick<Snapshot, "documents">): string => documents.map(({ text }) => text).join("\n")
  return !isAnotherPlan(textOf(request), textOf(now))
}
