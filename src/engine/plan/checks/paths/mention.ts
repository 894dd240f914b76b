import type { MarkdownBlock } from "../../blocks.ts"
import type { Location } from "../finding.ts"
import type { ParsedPath } from "./parse.ts"

/**
 * What the plan means to do with a path, judging by the words around it.
 * - `creates`: a step makes the file. `writes`: a step puts something there, and may make it.
 * - `absent`: the plan knows that it is not there. `aside`: an example, an option or a ban.
 * - `edits`, `reads`: the plan takes it to be there. `names`: the words do not tell.
 */
export type Intent = "creates" | "writes" | "absent" | "aside" | "edits" | "reads" | "names"

/** One occurrence of a path in the plan. */
export type Mention = Location &
  ParsedPath & {
    intent: Intent
    form: "code" | "link" | "prose" | "diagram" | "command" | "comment"
    /** Whether the intent was inferred from the path's position rather than read from its own sentence. */
    isInferred?: boolean
    /** The heading that a mention in prose stands under. */
    section?: MarkdownBlock | undefined
    /** The diagram or list of examples that includes the path without saying whether it exists. */
    unmarkedIn?: MarkdownBlock | undefined
  }

export function mayCreate(intent: Intent | undefined): boolean {
  return intent === "creates" || intent === "writes"
}
