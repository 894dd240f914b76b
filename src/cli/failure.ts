import { messageOf, UserError } from "../engine/base/errors.ts"
import { printable } from "../engine/base/text/printable.ts"
import { note, OutputError } from "../report/output.ts"

export const CRASH_EXIT_CODE = 4

/** Prints an error on standard error, and returns the exit code for it. */
export function reportFailure(error: unknown): number {
  if (error instanceof UserError) {
    note(`review-tui: ${printable(error.message)}`)
    return error.exitCode
  }
  if (error instanceof OutputError) {
    note(`review-tui: ${error.message}`)
    return CRASH_EXIT_CODE
  }
  const detail = (error instanceof Error && error.stack) || messageOf(error)
  note(`review-tui: unexpected error. A run that had started is kept; see "review-tui runs".\n${printable(detail)}`)
  return CRASH_EXIT_CODE
}
