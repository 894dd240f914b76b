import { z } from "zod"
import { RequestType } from "../conversation/schema.ts"

const MAX_CHARACTERS = 50_000

const ConversationId = z.string().describe("The id that request returned.")

export const INSTRUCTIONS = `review-tui has fresh, independent reviewers check a plan or a code change against this repository.
When a plan is written, and before you build it, call request with type "plan_review". When the code is written, call it with type "code_review". Mend what must be fixed and submit again in the same conversation, until review_approved is true or the user has to decide.`

export const REQUEST = {
  title: "Ask for a review or an approval",
  description: `Submits a plan file or your code changes to independent reviewers, or a plan to the user. It edits nothing: you do the fixing.

The cycle:
1. Write the plan to a file. Call request with its plan_path and auto_dispatch: true.
2. Read the result. review_approved true: go ahead, and heed any notes in feedback. false: feedback lists MUST-FIX items apart from suggestions. null: there is no verdict (see status), which is neither a yes nor a no.
3. Revise the file. If you think an item is wrong, say why with the conversation tool.
4. Call request again with the same conversation_id. After three rounds, stop and let the user decide.

If status is "running", the review goes on: call conversation_read with the conversation_id until that changes.

Without auto_dispatch, the user first accepts or declines in "review-tui inbox". accepted: true then means that the review has started, not that it has passed: get the result with conversation_read. For plan_approval, accepted: true is the user's yes. On reason "timeout" the request stays in the inbox: tell the user, then wait with conversation_read.`,
  inputSchema: z.object({
    type: RequestType.describe(
      "plan_review: reviewers check a plan. code_review: they check a diff. plan_approval: the user reads the plan and says yes or no, with no reviewers.",
    ),
    description: z
      .string()
      .max(MAX_CHARACTERS)
      .nullish()
      .describe("A sentence or two: what this is for or, on a resubmission, what you changed."),
    plan_path: z
      .string()
      .nullish()
      .describe(
        "The plan's Markdown file or feature folder: absolute, or from the repository's root. Needed for a plan. With code_review, the plan to hold the code against.",
      ),
    ref: z
      .string()
      .nullish()
      .describe(
        'For code_review, a git range such as "main..HEAD". The default is the branch against its base, with uncommitted work.',
      ),
    conversation_id: ConversationId.nullish().describe(
      "On a resubmission, the id that request returned. Leave it out for new work.",
    ),
    auto_dispatch: z
      .boolean()
      .nullish()
      .describe("true reviews at once and returns the result. Otherwise the user is asked first."),
  }),
  annotations: { destructiveHint: false },
}
export type RequestInput = z.infer<typeof REQUEST.inputSchema>

export const CONVERSATION = {
  title: "Reply to a review",
  description:
    "Adds your message to a review's conversation: what you changed, or why a finding is wrong, with evidence from the repository. The next round's reviewers read it. It starts no review: call request again with the same conversation_id for that. Returns the stored turn's id.",
  inputSchema: z.object({
    conversation_id: ConversationId,
    text: z.string().max(MAX_CHARACTERS).describe("Name findings by their ids, such as F2."),
  }),
  annotations: { destructiveHint: false, openWorldHint: false },
}
export type ConversationInput = z.infer<typeof CONVERSATION.inputSchema>

export const CONVERSATION_READ = {
  title: "Wait for and read a review",
  description:
    'Returns a conversation\'s turns (author, reviewer, user) and its status. While a review runs or the user has yet to answer, it waits for news; if status is still "running", call it again with since_id. It also picks a review up after a time-out or a restart. A reviewer turn with PLAN_APPROVED on a line of its own is a pass of the text as it then stood. Otherwise revise, and call request again with the same conversation_id.',
  inputSchema: z.object({
    conversation_id: ConversationId,
    since_id: z.number().int().min(0).nullish().describe("Return only the turns after the one with this id."),
  }),
  annotations: { destructiveHint: false },
}
export type ReadInput = z.infer<typeof CONVERSATION_READ.inputSchema>
