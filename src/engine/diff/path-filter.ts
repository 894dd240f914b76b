import { matchesGlob } from "../base/globs.ts"
import type { PathFilter } from "../schema/target.ts"

/** Says why the user's globs leave a file out. A renamed file has two `paths`, and stays in if either is wanted. */
export function whyUnwanted(filter: PathFilter | undefined, paths: readonly string[]): string | undefined {
  if (!filter) return undefined
  const reasons = paths.map((path) => {
    if (path === filter.source) return undefined
    const excluding = filter.exclude.find((glob) => matchesGlob(glob, path))
    if (excluding) return `excluded by ${excluding}`
    const isIncluded = filter.include.length === 0 || filter.include.some((glob) => matchesGlob(glob, path))
    return isIncluded ? undefined : "not included"
  })
  return reasons.every(Boolean) ? reasons[0] : undefined
}

/** Describes a filter, as in "only src/**, without *.snap". */
export function describeFilter({ include, exclude }: PathFilter): string {
  return [include.length > 0 && `only ${include.join(" ")}`, exclude.length > 0 && `without ${exclude.join(" ")}`]
    .filter(Boolean)
    .join(", ")
}
