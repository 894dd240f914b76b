import { UserError } from "../engine/base/errors.ts"
import { ReviewOptions } from "../integrations/conversation/schema.ts"
import type { Invocation } from "./commands.ts"
import { settingsOf } from "./settings.ts"

/** The flags of `mcp` and `hook` that shape a review. */
export function optionsOf(invocation: Invocation): ReviewOptions {
  const { workflow = "quick" } = invocation.flags
  if (workflow !== "quick") throw new UserError(`--workflow ${workflow} does not go with a request. Only quick does.`)
  return ReviewOptions.parse(settingsOf(invocation))
}
