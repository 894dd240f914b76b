import { readVersioned, type StoredFormat } from "../../engine/storage/versioned.ts"
import { CONVERSATION_FORMAT, Conversation } from "./schema.ts"

const FORMAT: StoredFormat = {
  name: "conversation",
  version: CONVERSATION_FORMAT,
  remedy: "It was left as it is. Delete it to start anew.",
}

export function readConversation(file: string): Conversation {
  return readVersioned(FORMAT, file, Conversation.parse)
}
