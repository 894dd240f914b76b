import type { ReactElement } from "react"
import { inside } from "../components/panel.tsx"
import { ScrollPanel } from "../components/scroll-panel.tsx"
import { useView } from "../state/store.ts"
import { paragraph, type Size, sections, wrap } from "../text/layout.ts"
import { accent, bold, dim, warning } from "../text/style.ts"

const WARNING =
  "There is no sandbox, so it can write your files, read your secrets and reach the network. review-tui doctor says how to get one."

export function Permit(size: Size): ReactElement {
  const { permits } = useView().run
  const { width } = inside(size)
  const { role = "", command = "" } = permits[0] ?? {}
  const lines = sections(
    paragraph(`The ${role} wants to run this command.`, width, bold),
    paragraph(WARNING, width, warning),
    spelledOut(command)
      .split("\n")
      .flatMap((line) => wrap(line, width - 2).map((row, at) => `${accent(at === 0 ? "$" : "›")} ${row}`)),
  )
  return (
    <ScrollPanel
      {...size}
      focused
      region="page"
      moreKey="j"
      title="Run a command?"
      aside={permits.length > 1 ? dim(`${permits.length - 1} more after this`) : ""}
      lines={["", ...lines]}
    />
  )
}

/** Nothing is stripped, as it is elsewhere: what the user allows must be all of what runs. */
function spelledOut(command: string): string {
  return command.replace(/[^\P{C}\n]/gu, (hidden) => `\\u{${hidden.codePointAt(0)?.toString(16)}}`)
}
