import { basename, join } from "node:path"
import { count } from "../base/text/printable.ts"
import { offLimits, resolveInside } from "../repo/access.ts"
import { listFiles } from "../repo/files.ts"
import type { Scope } from "../schema/backend.ts"
import type { ListInput } from "./inputs.ts"
import { placeOf } from "./place.ts"

const PAGE = 300

function matcher(pattern: string): (path: string) => boolean {
  const glob = new Bun.Glob(pattern.replace(/^\.\//, ""))
  return (path) => glob.match(pattern.includes("/") ? path : basename(path))
}

/** The folder's own files, and a count for each folder in it: the first page of a big tree would say little. */
function overview(paths: string[], folder: string): string[] {
  const groups = Map.groupBy(paths, (path) => path.slice(0, path.indexOf("/", folder.length + 1) + 1) || path)
  return [...groups].map(([name, files]) => (name.endsWith("/") ? `${name} (${count(files.length, "file")})` : name))
}

export async function listFolder(scope: Scope, input: ListInput): Promise<string> {
  const { absolute, relative, stats } = placeOf(scope, input.path || ".")
  if (stats.isFile()) return relative
  const whyNot = offLimits(scope.root, scope.hidden)
  const matches = input.glob ? matcher(input.glob) : () => true
  const paths = (await listFiles(scope.root, absolute)).flatMap((inner) => {
    const path = join(relative, inner)
    return (matches(path) || matches(inner)) && !whyNot(path) ? [path] : []
  })
  const isFolded = paths.length > PAGE && !input.glob
  const entries = isFolded ? overview(paths, relative) : paths
  const start = Math.max(0, input.offset ?? 0)
  // Only here are symlinks looked at, since that takes a system call for each.
  const page = entries.slice(start, start + PAGE).filter((path) => resolveInside(scope.root, path, scope.hidden).ok)
  if (page.length === 0) page.push("No files.")
  if (isFolded) page.push("[Folders are folded. Name one as path, or give a glob, to see its files.]")
  if (start + PAGE < entries.length) page.push(`[Cut: there are ${entries.length}. Go on with offset ${start + PAGE}.]`)
  return page.join("\n")
}
