export type Tone = "bad" | "warn" | "good" | "strong" | "faint" | "code"

/** Raw text, from anywhere. Each renderer makes it safe for its own medium. */
export type Span = string | { text: string; tone: Tone }

/** What a result says, before it is drawn as text or as Markdown. */
export type ReportBlock =
  | { kind: "title" | "heading"; spans: Span[] }
  /** Lines that belong together. */
  | { kind: "lines"; lines: Span[][] }
  | { kind: "list"; items: Span[][]; numbered?: boolean }
  | { kind: "table"; head: string[]; rows: Span[][] }
  | { kind: "entry"; spans: Span[]; fields: [label: string, value: Span][] }

export function paragraph(...spans: Span[]): ReportBlock {
  return { kind: "lines", lines: [spans] }
}

export function heading(text: string): ReportBlock {
  return { kind: "heading", spans: [text] }
}

export function faint(text: string): Span {
  return { text, tone: "faint" }
}

export function code(text: string): Span {
  return { text, tone: "code" }
}

export function isCode(span: Span): boolean {
  return typeof span !== "string" && span.tone === "code"
}
