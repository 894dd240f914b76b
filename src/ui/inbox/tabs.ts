import { oneLine } from "../../engine/base/text/printable.ts"
import type { Conversation } from "../../integrations/conversation/schema.ts"
import { paragraph, sections } from "../text/layout.ts"
import { accent, bold } from "../text/style.ts"
import type { PageState } from "./keys.ts"

export type Tab = "Plan" | "Files" | "Changes" | "Conversation" | "Source"

export function tabsOf({ request: { target, previous } }: Conversation): Tab[] {
  if (target.kind !== "plan") return ["Files", "Conversation"]
  return previous.length > 0 ? ["Plan", "Changes", "Conversation", "Source"] : ["Plan", "Conversation", "Source"]
}

/** Returns the tab that is shown. All but the conversation are modes of the reader, which has keys for them too. */
export function shownTab(conversation: Conversation, { showsConversation, reader }: PageState): Tab {
  if (showsConversation) return "Conversation"
  if (conversation.request.target.kind !== "plan") return "Files"
  if (reader.comparison !== null) return "Changes"
  return reader.showsSource ? "Source" : "Plan"
}

export function openTab({ reader }: PageState, tab: Tab | undefined): Partial<PageState> {
  return {
    top: 0,
    showsKeys: false,
    showsConversation: tab === "Conversation",
    reader: { ...reader, comparison: tab === "Changes" ? 0 : null, showsSource: tab === "Source", anchor: null },
  }
}

export function conversationRows({ turns, agent }: Conversation, width: number): string[] {
  const names = { author: agent, reviewer: "Reviewers", user: "You" }
  return sections(
    ...turns.toReversed().map(({ role, text }) => [accent(bold(oneLine(names[role]))), ...paragraph(text, width)]),
  )
}
