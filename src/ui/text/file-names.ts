import { basename } from "node:path"

/** Each file's name, after as much of its folder as tells it from its namesakes. */
export function shortNames(paths: readonly string[]): Map<string, string> {
  const byName = Map.groupBy(new Set(paths), (path) => basename(path))
  return new Map(byName.values().flatMap(tellApart))
}

function tellApart(paths: string[]): [string, string][] {
  const endings = new Map(paths.map((path) => [path, endingsOf(path)]))
  const sharing = Map.groupBy([...endings.values()].flat(), (ending) => ending)
  const names = paths.map((path) => {
    const whole = endings.get(path)?.find((ending) => sharing.get(ending)?.length === 1) ?? path
    return { path, whole, brief: whole.replace(/(?<=.)\/.+\//, "/…/") }
  })
  const byBrief = Map.groupBy(names, ({ brief }) => brief)
  return names.map(({ path, whole, brief }) => [path, byBrief.get(brief)?.length === 1 ? brief : whole])
}

/** The shortest first. */
function endingsOf(path: string): string[] {
  return path.split("/").map((_, at, steps) => steps.slice(-at - 1).join("/"))
}
