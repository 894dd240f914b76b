import type { ReactElement } from "react"
import { innerSize } from "../components/panel.tsx"
import { ScrollPanel } from "../components/scroll-panel.tsx"
import { useView } from "../state/store.ts"
import { paragraph, type Size, sections, wrap } from "../text/layout.ts"
import { accent, bold, dim, warning } from "../text/style.ts"

const WARNING =
  "There is no sandbox, so it can write your files, read your secrets and reach the network. review-tui doctor says how to get one."

export function PermitScreen(size: Size): ReactElement {
  const { permits } = useView().run
  const { width } = innerSize(size)
  const { role = "", command = "" } = permits[0] ?? {}
  const lines = sections(
    paragraph(`The ${role} wants to run this command.`, width, bold),
    paragraph(WARNING, width, warning),
    escapeControls(command)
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

/**
 * Writes control characters as escapes. They are not removed, since the user must see all of the command that they
 * allow.
 */
function escapeControls(command: string): string {
  return command.replace(/[^\P{C}\n]/gu, (hidden) => `\\u{${hidden.codePointAt(0)?.toString(16)}}`)
}
