import { existsSync, readdirSync, readFileSync } from "node:fs"
import { join } from "node:path"
import { z } from "zod"
import { Document } from "../schema/target.ts"
import type { Store } from "./store.ts"
import { type TextHashes, textHashes } from "./verdicts.ts"

/** The part of a stored conversation that shows the user's answer on a plan. */
const AnsweredConversation = z.object({
  root: z.string(),
  turns: z.array(z.object({ id: z.number(), at: z.number() })),
  request: z.object({
    target: z.object({ kind: z.literal("plan") }),
    documents: z.array(Document),
    answer: z.object({ turn: z.number(), accepted: z.boolean(), note: z.string() }),
  }),
})

interface PlanAnswer {
  texts: TextHashes
  accepted: boolean
  note: string
  at: number
}

/**
 * Finds the plans of this repository that the user declined and did not approve afterwards, in the stored conversations.
 * Earlier releases kept an answer only there, and only until the conversation's next request.
 */
export function declinesInConversations({ home, root }: Store): Omit<PlanAnswer, "accepted">[] {
  const folder = join(home, "conversations")
  const names = existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith(".json")) : []
  const answers = names.flatMap((name) => answerIn(join(folder, name), root) ?? []).sort((a, b) => a.at - b.at)
  const latest = new Map(answers.map((answer) => [JSON.stringify(answer.texts), answer]))
  return [...latest.values()].flatMap(({ accepted, ...decline }) => (accepted ? [] : decline))
}

function answerIn(file: string, root: string): PlanAnswer | undefined {
  try {
    const conversation = AnsweredConversation.parse(JSON.parse(readFileSync(file, "utf8")))
    const { documents, answer } = conversation.request
    const turn = conversation.turns.find(({ id }) => id === answer.turn)
    if (conversation.root !== root || !turn) return undefined
    return { texts: textHashes(documents), accepted: answer.accepted, note: answer.note, at: turn.at }
  } catch {
    // It holds no answer on a plan, or it is damaged, which is reported to its own caller.
    return undefined
  }
}
