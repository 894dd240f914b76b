import type { z } from "zod"
import { nearest } from "../engine/base/text/edit-distance.ts"
import { keyName } from "./key-name.ts"
import { PriceTable, ProgramTable, RepositoryConfig, RouteTable, ServerTable, UserConfig } from "./schema.ts"

type Path = readonly PropertyKey[]

const ALLOWED =
  "A repository may choose only workflow, reviewers, diff.reviewers, diff.include, diff.exclude, max_rounds and max_cost"

function keysAt([section, name]: Path): string[] {
  if (section === "diff") return ["reviewers", "include", "exclude"]
  if (section === "roles" || section === "second_opinion" || section === "fallback")
    return Object.keys(RouteTable.shape)
  if (section === "prices") return Object.keys(PriceTable.shape)
  if (section === "backends")
    return Object.keys((name === "claude" || name === "codex" ? ProgramTable : ServerTable).shape)
  return Object.keys(UserConfig.shape)
}

function unknownKey(path: Path, key: string, isRepository: boolean): string {
  const name = keyName(...path, key)
  const known = isRepository && path.length === 0 ? Object.keys(RepositoryConfig.shape) : keysAt(path)
  const meant = nearest(key, known)
  if (meant) return `${name} is not a setting. Did you mean ${meant}?`
  if (path.length > 0 && key in UserConfig.shape) {
    return `${name} is not a setting. Move ${key} above the first [table], since a table takes every line below it.`
  }
  if (isRepository) return `${name} cannot be set here. ${ALLOWED}; the rest belongs in your own config.toml.`
  if (path[0] === "prices") return `${name} is not a price. Use ${known.join(", ")}, and quote an id that has a dot.`
  if (path.length === 0 && key in ServerTable.shape) return `${name} belongs in a table such as [backends.api].`
  return `${name} is not a setting. Choose from ${known.join(", ")}.`
}

/** Words each problem of a configuration file. Unknown keys come first, since they often explain a missing one. */
export function problemsOf({ issues }: z.ZodError, isRepository: boolean): string[] {
  const unknown = issues.flatMap((issue) =>
    issue.code === "unrecognized_keys" ? issue.keys.map((key) => unknownKey(issue.path, key, isRepository)) : [],
  )
  const wrong = issues.flatMap(({ code, path, message }) =>
    code === "unrecognized_keys" ? [] : `${keyName(...path)} must be ${message}.`,
  )
  return [...new Set([...unknown, ...wrong])]
}
