import type { Environment } from "../engine/base/environment.ts"
import type { PathFilter } from "../engine/schema/target.ts"
import { REPOSITORY_FILE, readRepositoryFile, readUserFile } from "./files.ts"
import type { RepositoryConfig, UserConfig } from "./schema.ts"

type Globs = { include?: string[]; exclude?: string[] }

/** Returns the globs that choose a change's files, with the repository's configuration read from the folder `rules`. */
export async function pathFilter(rules: string, env: Environment, flags: Globs): Promise<PathFilter | undefined> {
  const [repository, user] = await Promise.all([readRepositoryFile(rules), readUserFile(env)])
  return combineGlobs(flags, user.values, repository.values)
}

/** Combines the globs, if there are any. All exclusions apply, but only the first source of inclusions. */
export function combineGlobs(flags: Globs, user: UserConfig, repository: RepositoryConfig): PathFilter | undefined {
  const sources = [flags, repository.diff, user.diff]
  const include = sources.find((source) => source?.include?.length)?.include ?? []
  const exclude = [...new Set(sources.flatMap((source) => source?.exclude ?? []))]
  if (include.length + exclude.length === 0) return undefined
  const isFromRepository = include === repository.diff?.include || repository.diff?.exclude?.length
  return { include, exclude, ...(isFromRepository && { source: REPOSITORY_FILE }) }
}
