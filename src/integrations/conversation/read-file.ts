import { readFileSync } from "node:fs"
import { z } from "zod"
import { messageOf, UserError } from "../../engine/base/errors.ts"
import { CONVERSATION_FORMAT, Conversation } from "./schema.ts"

export function readConversation(file: string): Conversation {
  try {
    const value: unknown = JSON.parse(readFileSync(file, "utf8"))
    const { format } = z.object({ format: z.number() }).parse(value)
    if (format === CONVERSATION_FORMAT) return Conversation.parse(value)
    throw new UserError(
      `The conversation ${file} has format ${format}, and this version reads ${CONVERSATION_FORMAT}. Upgrade review-tui.`,
    )
  } catch (error) {
    if (error instanceof UserError) throw error
    const why = error instanceof z.ZodError ? "it is not a conversation" : messageOf(error)
    throw new UserError(`The conversation ${file} is damaged (${why}). It was left as it is. Delete it to start anew.`)
  }
}
