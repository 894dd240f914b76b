import type { Environment } from "../../engine/base/environment.ts"
import { count } from "../../engine/base/text/printable.ts"
import { commitNamed } from "../../engine/diff/repository.ts"
import type { Run } from "../../engine/schema/state.ts"
import type { PullRef } from "../../engine/schema/target.ts"
import { type ComposedReview, type Composition, composeReview, isPostable } from "./compose.ts"
import { fetchPullRequest } from "./fetch.ts"
import { type Forge, ForgeError } from "./forge.ts"
import { postingHistoryOf } from "./history.ts"
import { SafeMarkdown } from "./safe-markdown.ts"

/** What posting a run would do. Nothing has been written yet. */
export interface Posting {
  /** Undefined if there is nothing new to say. */
  review: ComposedReview | undefined
  /** How many earlier findings would be marked as fixed. */
  fixedCount: number
  /** What the user should know before posting. */
  warnings: string[]
  /** Posts it, and returns a sentence on what was done. It is called once: a retry must read the comments again. */
  send(): Promise<string>
}

/** Reads what is already on the pull request, and works out what a run adds to it. */
export async function preparePosting(forge: Forge, run: Run, pull: PullRef, env: Environment): Promise<Posting> {
  const now = await forge.pullRequest(pull.number)
  // No ref holds the reviewed commit, so git may have pruned it since.
  if (!(await commitNamed(run.root, pull.head))) await fetchPullRequest(run.root, { ...now, ref: pull }, forge.token)
  const hasMoved = now.ref.head !== pull.head
  // Anyone can write a marker, and so could keep a finding from being posted. The author has a motive to.
  const comments = (await forge.comments(pull.number)).filter(
    ({ isOwn, isFromProject, author }) => isOwn || (isFromProject && author !== now.author),
  )
  const history = await postingHistoryOf(run, pull, comments, !hasMoved)
  const composition = { run, commit: pull.head, history, hasMoved, safe: new SafeMarkdown(env, forge.token) }
  // The forge shows only the newest commit's diff, whose lines say nothing about the reviewed one.
  const review = composeReview(composition, hasMoved ? new Map() : await forge.commentableLines(pull.number))
  const undecided = history.unposted.filter(({ finding }) => !isPostable(run, finding)).length
  return {
    review,
    fixedCount: history.fixedCount,
    warnings: [
      hasMoved && "The pull request's head has moved since this review, so no comment goes on a line. Review it again.",
      !now.isOpen && "The pull request is closed.",
      undecided > 0 && `Only accepted findings are posted, which leaves out ${count(undecided, "undecided one")}.`,
    ].filter((warning) => warning !== false),
    async send() {
      const posted = review && (await submit(forge, pull.number, review, composition))
      for (const { comment, body } of history.edits) await forge.editComment(pull.number, comment, body)
      const marked = history.fixedCount > 0 && `Marked ${count(history.fixedCount, "earlier finding")} as fixed.`
      return [marked, posted].filter(Boolean).join(" ") || "There was nothing new to post."
    },
  }
}

async function submit(forge: Forge, number: number, review: ComposedReview, composition: Composition): Promise<string> {
  try {
    return `Posted ${review.description}: ${await forge.submitReview(number, review)}`
  } catch (error) {
    // One comment that the forge cannot place makes it refuse the whole review, so the findings move into the body.
    const mayMove = error instanceof ForgeError && error.refusal === "invalid" && review.comments.length > 0
    const plain = mayMove && composeReview(composition, new Map())
    if (!plain) throw error
    return submit(forge, number, plain, composition)
  }
}
