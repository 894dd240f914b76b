import type { ReactElement } from "react"
import { oneLine } from "../../engine/base/text/printable.ts"
import type { Conversation } from "../../integrations/conversation/schema.ts"
import { keyHint } from "../components/footer.tsx"
import { innerSize, Panel, StyledLines } from "../components/panel.tsx"
import { fit, joinWithDots, paragraph, type Size, sections } from "../text/layout.ts"
import { bold, dim } from "../text/style.ts"
import { outcomeLabel, requestTitle, TYPE_NAMES } from "./wording.ts"

const HOW =
  'Requests from your coding agents open here by themselves. To connect an agent, run "review-tui setup claude" or "review-tui setup codex".'

export function EmptyInbox({ ended, width, height }: Size & { ended: Conversation[] }): ReactElement {
  const size = { width, height: height - 1 }
  const line = (conversation: Conversation): string => {
    const { agent, request } = conversation
    return `${fit(outcomeLabel(conversation), 16)}${joinWithDots([requestTitle(conversation), dim(TYPE_NAMES[request.type]), dim(oneLine(agent))])}`
  }
  const lines = sections([bold("No request is waiting.")], paragraph(HOW, innerSize(size).width, dim), ended.map(line))
  return (
    <>
      <Panel {...size} focused title="Inbox" lines={["", ...lines]} />
      <StyledLines width={width} lines={[` ${keyHint("q", "quit")}`]} />
    </>
  )
}
