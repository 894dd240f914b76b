import { z } from "zod"

/** What a question to the explainer is about: a finding, or a passage that starts at `line`. */
export const Topic = z.union([
  z.object({ finding: z.string() }),
  z.object({ path: z.string(), line: z.number(), quote: z.string() }),
])
export type Topic = z.infer<typeof Topic>

/** A question that the user put to the explainer. The inquiries on one topic form a thread. */
export const Inquiry = z.object({ id: z.string(), topic: Topic, question: z.string() })
export type Inquiry = z.infer<typeof Inquiry>
