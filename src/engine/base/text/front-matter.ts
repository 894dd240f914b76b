/** Splits a Markdown file into its YAML front matter, which is empty if there is none, and the text after it. */
export function splitFrontMatter(text: string): { yaml: string; body: string } {
  const [whole = "", yaml = ""] = /^---[ \t]*\n(.*?)\n---[ \t]*(?:\n|$)/s.exec(text) ?? []
  return { yaml, body: text.slice(whole.length) }
}
