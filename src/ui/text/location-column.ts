import { basename } from "node:path"
import { endingsOf } from "../../engine/base/paths.ts"
import { oneLine } from "../../engine/base/text/printable.ts"
import type { Session } from "../../engine/schema/session.ts"
import type { Finding, Run } from "../../engine/schema/state.ts"
import { clip, clipStart, fit } from "./layout.ts"
import { locateReport } from "./source.ts"

/**
 * Returns a function that draws a finding's file and line for the table. In a plan of one file it draws only the line.
 */
export function locationColumn(
  session: Session,
  run: Run,
  rows: readonly Finding[],
  width: number,
): (row: Finding) => string {
  const lineOf = ({ lead }: Finding): string => {
    const { line } = locateReport(session, lead)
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
    // A folder is shown only to tell files of the same name apart, so such a name is cut at its end.
    return fit((hasFolder(row) ? clip : clipStart)(name, room - line.length) + line, room)
  }
}

/** Maps each path to its file name, with just enough folders to tell it from other files of that name. */
export function shortNames(paths: readonly string[]): Map<string, string> {
  const byName = Map.groupBy(new Set(paths), (path) => basename(path))
  return new Map(byName.values().flatMap(tellApart))
}

function tellApart(paths: string[]): [string, string][] {
  const endings = new Map(paths.map((path) => [path, endingsOf(path).toReversed()]))
  const sharing = Map.groupBy([...endings.values()].flat(), (ending) => ending)
  const names = paths.map((path) => {
    const whole = endings.get(path)?.find((ending) => sharing.get(ending)?.length === 1) ?? path
    return { path, whole, brief: whole.replace(/(?<=.)\/.+\//, "/…/") }
  })
  const byBrief = Map.groupBy(names, ({ brief }) => brief)
  return names.map(({ path, whole, brief }) => [path, byBrief.get(brief)?.length === 1 ? brief : whole])
}
