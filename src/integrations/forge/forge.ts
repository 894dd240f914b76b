import { UserError } from "../../engine/base/errors.ts"
import type { PullRef } from "../../engine/schema/target.ts"

/** One repository on a code host, as far as a review needs it. Every method throws a `ForgeError` on failure. */
export interface Forge {
  /** The credential in use, if any. Without one, only a public repository can be read. */
  token: string | undefined
  pullRequest(number: number): Promise<PullRequest>
  /** Finds the open pull request that comes from a branch in the repository of `owner`. */
  numberOfBranch(owner: string, branch: string): Promise<number | undefined>
  /** Maps each changed file to the ranges of its new lines that can take a comment. */
  commentableLines(number: number): Promise<Map<string, LineRange[]>>
  /** Lists the bodies of the reviews and the first comment of each thread, oldest first within each kind. */
  comments(number: number): Promise<PostedComment[]>
  /** Posts a review that neither approves nor requests changes, and returns its address. */
  submitReview(number: number, review: Review): Promise<string>
  editComment(number: number, comment: PostedComment, body: string): Promise<void>
}

/** Where a repository is. `repository` is `OWNER/NAME`. */
export type RepositoryAddress = Pick<PullRef, "host" | "repository">

export interface PullRequest {
  ref: PullRef
  isFromFork: boolean
  isOpen: boolean
  author: string | undefined
  cloneUrl: string
  /** The git refs under which the repository offers the head and the base. */
  headRef: string
  baseRef: string
}

/** Line numbers from `start` to `end`, both included. */
export interface LineRange {
  start: number
  end: number
}

export interface PostedComment {
  kind: "review" | "inline"
  id: number
  body: string
  author: string | undefined
  /** Whether it was written with the account that is in use now. */
  isOwn: boolean
  /** Whether its author is a member of the project, or an app that the project installed. */
  isFromProject: boolean
  isResolved: boolean
}

export interface Review {
  commit: string
  body: string
  comments: InlineComment[]
}

export interface InlineComment {
  path: string
  lines: LineRange
  body: string
}

/** Why the forge refused a request: for its content, or because the token has no access to what it names. */
export type Refusal = "invalid" | "denied"

/** A failed request. The message names the cause and the remedy, and holds no credential. */
export class ForgeError extends UserError {
  constructor(
    message: string,
    readonly refusal?: Refusal,
  ) {
    super(message)
  }
}
