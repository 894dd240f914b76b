import { lstatSync } from "node:fs"
import { join } from "node:path"
import type { z } from "zod"
import { type Environment, xdgFolder } from "../engine/base/environment.ts"
import { codeOf, UserError } from "../engine/base/errors.ts"
import { readTextFile } from "../engine/base/text/file.ts"
import { parseToml } from "../engine/base/text/toml.ts"
import { resolveInside } from "../engine/repo/access.ts"
import { problemsOf } from "./problems.ts"
import { RepositoryConfig, UserConfig } from "./schema.ts"

export const REPOSITORY_FILE = ".review-tui/config.toml"
const MOST_PROBLEMS = 10

export interface ConfigFile<Values> {
  /** The file's path, as messages show it. */
  name: string
  exists: boolean
  values: Values
}
export type UserFile = ConfigFile<UserConfig>

export function userConfigPath(env: Environment): string {
  return join(xdgFolder(env, "XDG_CONFIG_HOME", ".config"), "config.toml")
}

export async function readUserFile(env: Environment): Promise<UserFile> {
  const name = userConfigPath(env)
  if (!fileExists(name)) return { name, exists: false, values: {} }
  return { name, exists: true, values: await read(name, name, UserConfig) }
}

export async function readRepositoryFile(root: string): Promise<ConfigFile<RepositoryConfig>> {
  const name = REPOSITORY_FILE
  if (!fileExists(join(root, name))) return { name, exists: false, values: {} }
  const place = resolveInside(root, name)
  if (!place.ok) throw new UserError(`${name} cannot be used: ${place.why}`)
  return { name, exists: true, values: await read(place.absolute, name, RepositoryConfig) }
}

/**
 * Checks whether a file exists. A broken link or an unreadable folder counts as existing, since ignoring the file could
 * send text elsewhere or lift a limit.
 */
function fileExists(path: string): boolean {
  try {
    return lstatSync(path, { throwIfNoEntry: false }) !== undefined
  } catch (error) {
    return codeOf(error) !== "ENOTDIR"
  }
}

async function read<Values>(path: string, name: string, schema: z.ZodType<Values>): Promise<Values> {
  const { text } = await readTextFile(path, name)
  const parsed = schema.safeParse(parseToml(text, name))
  if (parsed.success) return parsed.data
  const problems = problemsOf(parsed.error, name === REPOSITORY_FILE).slice(0, MOST_PROBLEMS)
  throw new UserError(problems.map((problem) => `${name}: ${problem}`).join("\n"))
}
