import type { Document, Snapshot, TargetRef } from "../../engine/schema/target.ts"

/** What the inbox shows of a request: a plan's text, and of code only which files it touches. */
export function shownOf(target: TargetRef, { documents, diff }: Snapshot): Document[] {
  if (target.kind === "plan") return documents
  const paths = (diff?.files ?? documents).map(({ path }) => `- \`${path}\``)
  return [{ path: target.label, text: `Changed files:\n\n${paths.join("\n")}\n` }]
}
