import type { Environment } from "../engine/base/environment.ts"
import type { PathFilter } from "../engine/schema/target.ts"
import { REPOSITORY_FILE, readRepositoryFile, readUserFile } from "./files.ts"

/**
 * Returns the globs that choose a change's files, if there are any. All the exclusions apply. The inclusions come from
 * the flags, or else the repository's file in the folder `rules`, or else the user's.
 */
export async function pathFilter(
  rules: string,
  env: Environment,
  flags: { include?: string[]; exclude?: string[] },
): Promise<PathFilter | undefined> {
  const [repository, user] = await Promise.all([readRepositoryFile(rules), readUserFile(env)])
  const sources = [flags, repository.values.diff, user.values.diff]
  const include = sources.find((source) => source?.include?.length)?.include ?? []
  const exclude = [...new Set(sources.flatMap((source) => source?.exclude ?? []))]
  if (include.length + exclude.length === 0) return undefined
  const isFromRepository = include === repository.values.diff?.include || repository.values.diff?.exclude?.length
  return { include, exclude, ...(isFromRepository && { source: REPOSITORY_FILE }) }
}
