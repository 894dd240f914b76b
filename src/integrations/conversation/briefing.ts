import { field, sections } from "../../engine/agents/briefs.ts"
import type { Conversation } from "./schema.ts"

const MOST_CHARACTERS = 120_000

/** What a re-reviewer is told. A first review is as isolated as any other, and gets nothing. */
export function briefingOf({ turns }: Conversation): string {
  if (turns.every(({ kind }) => kind === "submission" || kind === "notice")) return ""
  let room = MOST_CHARACTERS
  const told = turns.filter(({ kind }) => kind !== "notice")
  const firstKept = told.findLastIndex(({ text }) => {
    room -= text.length
    return room < 0
  })
  return sections(
    firstKept >= 0 && "(Earlier turns are left out.)",
    ...told.slice(firstKept + 1).map(({ role, text }) => field(role, text.replace(/<(\/conversation)/gi, "< $1"))),
  )
}
