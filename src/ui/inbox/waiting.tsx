import type { ReactElement } from "react"
import { oneLine } from "../../engine/base/text/printable.ts"
import type { Conversation } from "../../integrations/conversation/schema.ts"
import { keyHint } from "../components/footer.tsx"
import { inside, Lines, Panel } from "../components/panel.tsx"
import { dotted, fit, paragraph, type Size, sections } from "../text/layout.ts"
import { bold, dim } from "../text/style.ts"
import { endingOf, TYPE_NAMES, titleOf } from "./wording.ts"

const HOW =
  'Requests from your coding agents open here by themselves. To connect an agent, run "review-tui setup claude" or "review-tui setup codex".'

export function Waiting({ ended, width, height }: Size & { ended: Conversation[] }): ReactElement {
  const size = { width, height: height - 1 }
  const line = (conversation: Conversation): string => {
    const { agent, request } = conversation
    return `${fit(endingOf(conversation), 16)}${dotted([titleOf(conversation), dim(TYPE_NAMES[request.type]), dim(oneLine(agent))])}`
  }
  const lines = sections([bold("No request is waiting.")], paragraph(HOW, inside(size).width, dim), ended.map(line))
  return (
    <>
      <Panel {...size} focused title="Inbox" lines={["", ...lines]} />
      <Lines width={width} lines={[` ${keyHint("q", "quit")}`]} />
    </>
  )
}
