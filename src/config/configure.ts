import { connect } from "../backends/connect.ts"
import type { Backend } from "../engine/agents/backend.ts"
import type { Settings } from "../engine/run/settings.ts"

export interface Wishes {
  /** The repository under review. */
  root: string
  env: Record<string, string | undefined>
  /** What is reviewed, since a plan's reviewers and workflow are not those of code. */
  kind: "plan" | "diff"
  /** From flags, or from the command itself. They beat everything else. */
  given: Partial<Settings>
  /** Those of the run that is resumed. */
  stored?: Settings
}

/** The settings and the back end to open a run with. */
export async function configure({
  env,
  given,
  stored,
}: Wishes): Promise<{ settings: Partial<Settings>; backend: Backend | undefined }> {
  const { backend = null, model = null } = { ...stored, ...given }
  return { settings: given, backend: await connect({ backend, model }, env) }
}
