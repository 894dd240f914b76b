import { UserError } from "../engine/base/errors.ts"
import { printable } from "../engine/base/text/printable.ts"
import { EXIT_CODES } from "../engine/rules/outcome.ts"
import type { Run } from "../engine/schema/state.ts"
import type { TargetRef } from "../engine/schema/target.ts"
import type { Forge } from "../integrations/forge/forge.ts"
import { note } from "../report/output.ts"
import { commandFor } from "../report/suggested-commands.ts"
import type { Invocation } from "./commands.ts"
import { storeOf } from "./store.ts"

/** Posts a run that ended with the exit code `code`, and returns the command's exit code. */
type Poster = (run: Run, code: number) => Promise<number>

/** Prepares `--post`, if it was given. This comes before the review, so that a missing token costs no money. */
export async function posterFor(
  { pull }: TargetRef,
  invocation: Invocation,
  open?: Forge,
): Promise<Poster | undefined> {
  const { flags, env, cwd } = invocation
  if (!flags.post) return undefined
  if (!pull) throw new UserError("--post needs the run of a pull request. Start one with `review-tui pr`.")
  const [{ connectForge }, { preparePosting }] = await Promise.all([
    import("../integrations/forge/connect.ts"),
    import("../integrations/forge/post.ts"),
  ])
  const forge = open ?? (await connectForge(pull, { root: storeOf(invocation).root, env, toPost: true, onWait: note }))
  return async (run, code) => {
    const wasInterrupted = code > 128
    if (wasInterrupted) return code
    try {
      const posting = await preparePosting(forge, run, pull, env)
      for (const warning of posting.warnings) note(warning)
      note(printable(await posting.send()))
      return code
    } catch (error) {
      if (!(error instanceof UserError)) throw error
      note(`review-tui: Posting failed. ${printable(error.message)}`)
      note(`The review is kept. To try again, without repeating anything: ${commandFor("report", run, cwd)} --post`)
      return EXIT_CODES.error
    }
  }
}
