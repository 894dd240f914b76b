import type { Block } from "../../blocks.ts"
import type { Spot } from "../finding.ts"
import type { Spelling } from "./spelling.ts"

/**
 * What the words around a path say of it.
 * - `creates`: a step makes the file. `writes`: a step puts something there, and may make it.
 * - `absent`: the plan knows that it is not there. `aside`: an example, an option or a ban.
 * - `edits`, `reads`: the plan takes it to be there. `names`: the words do not tell.
 */
export type Stance = "creates" | "writes" | "absent" | "aside" | "edits" | "reads" | "names"

export type Mention = Spot &
  Spelling & {
    stance: Stance
    form: "code" | "link" | "prose" | "diagram" | "command" | "comment"
    /** The stance comes from where the path stands, not from its own sentence. */
    isInferred?: boolean
    /** The diagram, or the row of examples, that lists it without saying whether it is there. */
    unmarkedIn?: Block | undefined
  }

export function isMaking(stance: Stance | undefined): boolean {
  return stance === "creates" || stance === "writes"
}
