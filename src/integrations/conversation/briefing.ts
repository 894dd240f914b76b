import { field, sections } from "../../engine/agents/briefs.ts"
import { currentTurns } from "./rules.ts"
import type { Conversation } from "./schema.ts"

const MOST_CHARACTERS = 120_000

/** What a re-reviewer is told. A first review is as isolated as any other, and gets nothing. */
export function briefingOf(conversation: Conversation): string {
  const told = currentTurns(conversation).filter(({ kind }) => kind !== "notice" && kind !== "consent")
  if (told.every(({ kind }) => kind === "submission")) return ""
  let room = MOST_CHARACTERS
  const firstKept = told.findLastIndex(({ text }) => {
    room -= text.length
    return room < 0
  })
  return sections(
    firstKept >= 0 && "(Earlier turns are left out.)",
    ...told.slice(firstKept + 1).map(({ role, text }) => field(role, text.replace(/<(\/conversation)/gi, "< $1"))),
  )
}
