import type { TextStyle } from "../report/text.ts"
import type { Invocation } from "./commands.ts"
import { formatOf } from "./flags.ts"

const WIDTH = { most: 120, least: 40 }

function isTerminal({ env }: Invocation): boolean {
  return process.stdout.isTTY === true && env.TERM !== "dumb"
}

export function isInteractive(invocation: Invocation): boolean {
  return isTerminal(invocation) && formatOf(invocation.flags) === undefined && !invocation.flags.post
}

export function textStyleOf(invocation: Invocation): TextStyle {
  if (!isTerminal(invocation)) return { colour: false, width: undefined }
  const width = Math.max(WIDTH.least, Math.min(process.stdout.columns || WIDTH.most, WIDTH.most))
  return { colour: !invocation.env.NO_COLOR, width }
}
