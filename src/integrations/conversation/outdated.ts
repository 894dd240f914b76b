import { openTarget } from "../../engine/runtime/open-target.ts"
import { isPass } from "./rules.ts"
import type { Conversation } from "./schema.ts"

/** A yes holds only for the text that it was given to. */
export async function isOutdated({ root, request }: Conversation): Promise<boolean> {
  const approves = request.type === "plan_approval" || request.mode === "hook"
  if (!isPass(request.result) && !(approves && request.answer?.accepted)) return false
  const now = await openTarget(root, request.target)
    .then((target) => target.read())
    .catch(() => undefined)
  return now?.sha256 !== request.sha256
}
