import { environmentSecrets } from "../program/environment.ts"
import type { ProgramOptions } from "../program/options.ts"
import { queryProgram } from "../program/query.ts"
import { errorExcerpt } from "../secrets.ts"

const TRIAL = ["sandbox", "--permission-profile", ":read-only", "--", "true"]
const SANDBOX_FAULT = /^(bwrap|sandbox-exec): .*/m
const trials = new WeakMap<ProgramOptions, ReturnType<typeof queryProgram>>()

/**
 * Tries Codex's sandbox, and returns the problem if it cannot start. Codex reads files only through commands, so
 * without the sandbox it reads nothing and still answers, which could pass a plan unseen. The check comes first because
 * Codex does not report every failed command.
 */
export async function sandboxProblem(options: ProgramOptions, root: string): Promise<string | undefined> {
  const trial = trials.get(options) ?? queryProgram({ ...options, root }, TRIAL)
  trials.set(options, trial)
  const { ok, err } = await trial
  const fault = ok ? undefined : err.match(SANDBOX_FAULT)?.[0]
  if (!fault) return undefined
  trials.delete(options)
  const cause = `Codex's sandbox cannot start here, so it could not read the repository (${errorExcerpt(fault, environmentSecrets(options.env))})`
  return `${cause}. Allow user namespaces, leave the outer sandbox, or use another --backend`
}
