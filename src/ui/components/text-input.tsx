import type { ReactElement } from "react"
import { firstCharacter, type InputLine } from "../state/line-editor.ts"
import { clip, clipStart } from "../text/layout.ts"
import { dim, inverse } from "../text/style.ts"
import { StyledLines } from "./panel.tsx"

interface Props {
  label: string
  line: InputLine
  placeholder: string
  width: number
}

/** A text field of one line, which scrolls sideways to keep its cursor in sight. */
export function TextInput({ label, line, placeholder, width }: Props): ReactElement {
  const room = width - Bun.stringWidth(label) - 3
  const under = firstCharacter(line.after)
  const before = clipStart(line.before, room - Math.min(12, Bun.stringWidth(line.after) + 2))
  const after = line.before || line.after ? line.after.slice(under.length) : dim(placeholder)
  return <StyledLines width={width} lines={[clip(` ${label} ${before}${inverse(under || " ")}${after}`, width)]} />
}
