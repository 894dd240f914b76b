import { ask } from "../program/ask.ts"
import { keysIn } from "../program/environment.ts"
import type { ProgramOptions } from "../program/options.ts"
import { quoted } from "../secrets.ts"

const TRIAL = ["sandbox", "--permission-profile", ":read-only", "--", "true"]
const SANDBOX_FAULT = /^(bwrap|sandbox-exec): .*/m
const trials = new WeakMap<ProgramOptions, ReturnType<typeof ask>>()

/**
 * Codex reads files only through commands. Where its sandbox cannot start it reads nothing and still answers, and
 * a reviewer that saw nothing must not pass a plan. Not every failed command is reported, so it is tried beforehand.
 */
export async function whyBlind(options: ProgramOptions, root: string): Promise<string | undefined> {
  const trial = trials.get(options) ?? ask({ ...options, root }, TRIAL)
  trials.set(options, trial)
  const { ok, err } = await trial
  const fault = ok ? undefined : err.match(SANDBOX_FAULT)?.[0]
  if (!fault) return undefined
  trials.delete(options)
  const cause = `Codex's sandbox cannot start here, so it could not read the repository (${quoted(fault, keysIn(options.env))})`
  return `${cause}. Allow user namespaces, leave the outer sandbox, or use another --backend`
}
