import type { Environment } from "../engine/base/environment.ts"
import type { Backend } from "../engine/schema/backend.ts"
import type { Settings } from "../engine/schema/settings.ts"
import { readRepositoryFile, readUserFile } from "./files.ts"
import { openBackend } from "./open-backend.ts"
import { defined, runSettings } from "./run-settings.ts"

export interface Wishes {
  /** The repository under review. */
  root: string
  env: Environment
  /** What is reviewed, since a plan's reviewers and workflow are not those of code. */
  kind: "plan" | "diff"
  /** From flags, or from the command itself. They beat everything else. */
  given: Partial<Settings>
  /** Those of the run that is resumed. */
  stored?: Settings
}

/** The settings and the back end to open a run with. A resumed run keeps its workflow, reviewers and limits. */
export async function configure({
  root,
  env,
  kind,
  given,
  stored,
}: Wishes): Promise<{ settings: Partial<Settings>; backend: Backend | undefined }> {
  const setup = { root, env, user: await readUserFile(env) }
  const settings = stored
    ? resumed(given, stored)
    : runSettings(kind, given, setup.user.values, (await readRepositoryFile(root)).values)
  return { settings, backend: await openBackend({ ...stored, ...settings }, setup) }
}

/** The run's model and effort were meant for the back end that it had. */
function resumed(given: Partial<Settings>, stored: Settings): Partial<Settings> {
  const moves = given.backend && (stored.backend ?? "api") !== given.backend
  return { ...(moves && { model: null, effort: null }), ...defined(given) }
}
