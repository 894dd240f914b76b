import { z } from "zod"
import { Report, Severity } from "./findings.ts"

/**
 * A finding that the user rejected, remembered for later runs. `id` joins the run's id and the finding's. `overruledIn`
 * is the run in which the user changed their mind.
 */
const Rejection = z.object({
  id: z.string(),
  severity: Severity,
  note: z.string(),
  reports: z.array(Report),
  overruledIn: z.string().nullable(),
  /** It comes from a record in the repository, and may be a colleague's. */
  isRecorded: z.boolean().optional(),
})
export type Rejection = z.infer<typeof Rejection>

export const RejectionsFile = z.object({ rejections: z.array(Rejection) })
