import { oneLine } from "../../engine/base/text/printable.ts"
import type { Session } from "../../engine/schema/session.ts"
import type { Finding, Run } from "../../engine/schema/state.ts"
import { shortNames } from "./file-names.ts"
import { clip, clipStart, fit } from "./layout.ts"
import { placeOf } from "./source.ts"

/** Gives the cell that says where a row is, in a table of this width. A plan of one file needs only the line. */
export function placeColumn(
  session: Session,
  run: Run,
  rows: readonly Finding[],
  width: number,
): (row: Finding) => string {
  const lineOf = ({ lead }: Finding): string => {
    const { line } = placeOf(session, lead)
    return line === null ? "" : `:${line}`
  }
  if (rows.every(({ lead }) => run.target.kind === "plan" && lead.path === run.target.path)) {
    return (row) => lineOf(row).padStart(5)
  }
  const files = [...run.findings.map(({ lead }) => lead), ...(run.current.diff?.files ?? [])]
  const names = shortNames(files.map(({ path }) => path))
  const nameOf = ({ lead }: Finding): string => names.get(lead.path) ?? lead.path
  const hasFolder = (row: Finding): boolean => nameOf(row).includes("/")
  const longest = rows.reduce((most, row) => Math.max(most, Bun.stringWidth(`${nameOf(row)}:${row.lead.line}`)), 0)
  const room = Math.min(longest, Math.max(14, Math.floor(width / (rows.some(hasFolder) ? 4 : 6))))
  return (row) => {
    const [name, line] = [oneLine(nameOf(row)), lineOf(row)]
    // A folder is there to tell namesakes apart, so it is the last to be cut.
    return fit((hasFolder(row) ? clip : clipStart)(name, room - line.length) + line, room)
  }
}
