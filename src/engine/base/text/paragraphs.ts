/** Joins texts with an empty line between them, and skips those that are empty or missing. */
export function joinParagraphs(...parts: (string | false | null | undefined)[]): string {
  return parts.filter(Boolean).join("\n\n")
}
