import { count, oneLine } from "../../engine/base/text/printable.ts"
import type { Posting } from "../../integrations/forge/post.ts"
import { markdownRows } from "../reader/markdown/line.ts"
import { clip, paragraph, sections } from "./layout.ts"
import { accent, bold, plain, warning } from "./style.ts"

/** Shows what posting would do: a sentence, the warnings, and then each comment as its readers will see it. */
export function previewLines({ review, fixedCount, warnings }: Posting, width: number): string[] {
  const actions = [
    review && `post ${review.description}`,
    fixedCount > 0 && `mark ${count(fixedCount, "earlier finding")} as fixed`,
  ].filter(Boolean)
  const lead = actions.length > 0 ? `Press y to ${actions.join(", and ")}.` : "There is nothing new to post."
  const comment = (heading: string, body: string): string[] => [
    clip(accent(bold(`── ${oneLine(heading)} ──`)), width),
    ...bodyRows(body, width),
  ]
  return sections(
    paragraph(lead, width, bold),
    warnings.flatMap((text) => paragraph(text, width, warning)),
    review ? comment("The review's body", review.body) : [],
    ...(review?.comments ?? []).map(({ path, lines: { start, end }, body }) =>
      comment(`${path}:${start < end ? `${start}-${end}` : end}`, body),
    ),
  )
}

/** Renders a comment without its markers, which the forge does not show either. */
function bodyRows(body: string, width: number): string[] {
  const text = body.replace(/^<!-- review-tui.*\n/gm, "")
  return text.split("\n").flatMap((_, at) => markdownRows(text, at + 1, { width, mark: plain }))
}
