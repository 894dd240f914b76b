import { EXIT_CODES } from "../engine/rules/outcome.ts"
import type { ReportBlock } from "../report/blocks.ts"
import { renderMarkdown } from "../report/markdown.ts"
import { print, printJson } from "../report/output.ts"
import { pageBlocks, terminalBlocks } from "../report/sections.ts"
import type { ReviewReport } from "../report/shape.ts"
import { renderText } from "../report/text.ts"
import type { Invocation } from "./commands.ts"
import { formatOf } from "./flags.ts"
import { reportStyleOf, textStyleOf } from "./terminal.ts"

/** Prints a command's result in the format that was asked for. */
export function printResult(
  json: object,
  blocks: () => ReportBlock[],
  invocation: Invocation,
  style = textStyleOf(invocation),
): Promise<void> {
  const format = formatOf(invocation.flags)
  if (format === "json") return printJson(json)
  return print(format === "markdown" ? renderMarkdown(blocks()) : renderText(blocks(), style))
}

/** Prints a review's report in the format that was asked for, and returns its exit code. */
export async function printReport(report: ReviewReport, invocation: Invocation): Promise<number> {
  if (formatOf(invocation.flags) === "sarif") {
    await printJson((await import("../report/sarif.ts")).sarifOf(report))
    return EXIT_CODES[report.status]
  }
  const layout = invocation.flags.format === "markdown" ? pageBlocks : terminalBlocks
  await printResult(report, () => layout(report), invocation, reportStyleOf(invocation))
  return EXIT_CODES[report.status]
}
