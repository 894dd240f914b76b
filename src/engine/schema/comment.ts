import { z } from "zod"
import { SEVERITIES } from "./severity.ts"

/** What the user wrote on a passage. `text` is the remark, the reason for a deletion, or the replacement. */
export const Comment = z.object({
  kind: z.enum(["remark", "delete", "replace"]),
  severity: z.enum(SEVERITIES),
  text: z.string(),
  path: z.string(),
  /** The passage's first line. It is null for a comment on a whole file. */
  line: z.number().nullable(),
  /** The passage's whole lines, as the user saw them. */
  quote: z.string(),
})
export type Comment = z.infer<typeof Comment>
