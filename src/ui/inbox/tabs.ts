import { oneLine, printable } from "../../engine/base/text/printable.ts"
import type { Document } from "../../engine/schema/target.ts"
import type { Conversation } from "../../integrations/conversation/schema.ts"
import { fit, hangingIndent, paragraph, sections, wrap } from "../text/layout.ts"
import { accent, bold, dim } from "../text/style.ts"
import { changeRows } from "./changes.ts"
import { INBOX_KEYS } from "./keys.ts"
import { markdownRows } from "./markdown.ts"

export interface Tab {
  name: string
  rows(width: number): string[]
}

export const KEYS_TAB: Tab = {
  name: "Keys",
  rows: (width) => INBOX_KEYS.flatMap(({ keys, help }) => hangingIndent(fit(accent(keys.join(" ")), 15), help, width)),
}

/** Returns a request's tabs. A plan has a Source tab because rendering hides some text, such as link definitions. */
export function tabsOf({ request: { target, documents, previous }, turns, agent }: Conversation): Tab[] {
  const each = (width: number, draw: (text: string, width: number) => string[]): string[] =>
    sections(
      ...documents.map(({ path, text }: Document) =>
        sections(documents.length > 1 ? [dim(`── ${oneLine(path)}`)] : [], draw(text, width)),
      ),
    )
  const names = { author: agent, reviewer: "Reviewers", user: "You" }
  const conversationRows = (width: number): string[] =>
    sections(
      ...turns.toReversed().map(({ role, text }) => [accent(bold(oneLine(names[role]))), ...paragraph(text, width)]),
    )
  const isPlan = target.kind === "plan"
  return [
    { name: isPlan ? "Plan" : "Files", rows: (width: number) => each(width, markdownRows) },
    isPlan &&
      previous.length > 0 && { name: "Changes", rows: (width: number) => changeRows(previous, documents, width) },
    { name: "Conversation", rows: conversationRows },
    isPlan && { name: "Source", rows: (width: number) => each(width, (text) => wrap(printable(text), width)) },
  ].filter((tab) => tab !== false)
}
