import type { Environment } from "../engine/base/environment.ts"
import type { Backend } from "../engine/schema/backend.ts"
import type { Settings } from "../engine/schema/settings.ts"
import { readRepositoryFile, readUserFile } from "./files.ts"
import { openBackend } from "./open-backend.ts"
import { defined, runSettings } from "./run-settings.ts"

export interface ConfigureOptions {
  /** The repository under review. */
  root: string
  /** The folder whose `.review-tui/config.toml` applies, if that is not `root`. */
  rules?: string
  env: Environment
  /** The kind of target. Plans and diffs have different reviewers and workflows. */
  kind: "plan" | "diff"
  /** The settings from flags or from the command itself. They override all others. */
  given: Partial<Settings>
  /** The settings of the run that is being resumed. */
  stored?: Settings
  /** Leaves out the user's `fallback`, for results that are stored under the model that was asked. */
  withoutFallback?: boolean
}

/** Returns the settings and the back end for a run. A resumed run keeps its workflow, reviewers and limits. */
export async function configure({
  root,
  rules = root,
  env,
  kind,
  given,
  stored,
  withoutFallback,
}: ConfigureOptions): Promise<{ settings: Partial<Settings>; backend: Backend | undefined }> {
  const user = await readUserFile(env)
  const setup = {
    root,
    env,
    user: withoutFallback ? { ...user, values: { ...user.values, fallback: undefined } } : user,
  }
  const settings = stored
    ? resumed(given, stored)
    : runSettings(kind, given, setup.user.values, (await readRepositoryFile(rules)).values)
  return { settings, backend: await openBackend({ ...stored, ...settings }, setup) }
}

/**
 * Returns the settings that change on resuming. A new back end drops the model and effort, which were for the old one.
 */
function resumed(given: Partial<Settings>, stored: Settings): Partial<Settings> {
  const moves = given.backend && (stored.backend ?? "api") !== given.backend
  return { ...(moves && { model: null, effort: null }), ...defined(given) }
}
