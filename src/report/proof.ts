import type { Basis, ScriptResult } from "../engine/schema/findings.ts"
import type { Reproduction } from "../engine/state/proof.ts"

/** Each basis in words, for the TUI, the reports and the feedback to a coding agent. */
export const BASIS_MEANINGS: Record<Basis, string> = {
  ran: "shown by running a command",
  read: "found by reading; nothing was run",
  recalled: "rests on a fact that no one has checked",
}

export function describeBasis(basis: Basis): string {
  return `${basis} (${BASIS_MEANINGS[basis]})`
}

/** Says how a reproduction ended, such as "fails before the fix (exit 1), passes after it". */
export function describeReproduction({ before, after }: Reproduction): string {
  const ending = ({ exit }: ScriptResult): string => (exit === 0 ? "passes" : `fails (exit ${exit})`)
  if (!before) return "not run"
  return after ? `${ending(before)} before the fix, ${ending(after)} after it` : ending(before)
}

/** The last lines of a script's output, which is where a failure is usually told. */
export function lastLines(text: string, count = 12): string {
  const lines = text.trimEnd().split("\n")
  return (lines.length > count ? ["…", ...lines.slice(-count)] : lines).join("\n")
}

/** A cited command on one line. Only the first line of a script is shown. */
export function firstLine(command: string): string {
  const [first = "", ...rest] = command.trim().split("\n")
  return rest.length > 0 ? `${first} …` : first
}
