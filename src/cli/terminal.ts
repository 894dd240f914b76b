import type { TextStyle } from "../report/text.ts"
import type { Invocation } from "./commands.ts"
import { formatOf } from "./flags.ts"

const WIDTH = { most: 120, least: 40 }

function isTerminal({ env }: Invocation): boolean {
  return process.stdout.isTTY === true && env.TERM !== "dumb"
}

export function isInteractive(invocation: Invocation): boolean {
  const { flags } = invocation
  return isTerminal(invocation) && formatOf(flags) === undefined && !flags.post && !isCommitHook(invocation)
}

/** Whether this is a review of staged work in a git hook. Git names the index in a variable, and gives a hook no input. */
export function isCommitHook({ flags, env }: Invocation): boolean {
  return Boolean(flags.staged && env.GIT_INDEX_FILE)
}

export function textStyleOf(invocation: Invocation): TextStyle {
  if (!isTerminal(invocation)) return { colour: false, width: undefined }
  return { colour: !invocation.env.NO_COLOR, width: withinLimits(process.stdout.columns) }
}

/** A review holds long paragraphs, so it is wrapped in a pipe too, which usually ends in a pager or a CI log. */
export function reportStyleOf(invocation: Invocation): TextStyle {
  if (isTerminal(invocation)) return textStyleOf(invocation)
  const width = withinLimits(Number(invocation.env.COLUMNS) || process.stderr.columns)
  return { colour: false, width, keepsHeadlines: true }
}

function withinLimits(columns: number | undefined): number {
  return Math.max(WIDTH.least, Math.min(columns || WIDTH.most, WIDTH.most))
}
