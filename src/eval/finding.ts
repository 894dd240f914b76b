import { z } from "zod"
import { Severity } from "../engine/schema/findings.ts"

/** A finding's own words: all that is scored. */
export const Wording = z.object({ reviewer: z.string(), title: z.string(), problem: z.string(), scenario: z.string() })
export type Wording = z.infer<typeof Wording>

/** What an arm put before the user, in the one shape that all arms share. */
export const Finding = z.object({
  id: z.string(),
  severity: Severity,
  blocking: z.boolean(),
  line: z.number().nullable(),
  quote: z.string(),
  /** Why the arm itself threw it out, if it did. It then counts for nothing. */
  dismissed: z.string().nullable(),
  /** One for each report that was merged into it. */
  wordings: z.array(Wording),
})
export type Finding = z.infer<typeof Finding>

export function wordingOf(reviewer: string, { title, problem, scenario }: Omit<Wording, "reviewer">): Wording {
  return { reviewer, title, problem, scenario }
}
