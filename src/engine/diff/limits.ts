import { UserError } from "../base/errors.ts"
import { MEGABYTE } from "../base/text/file.ts"
import { oneLine } from "../base/text/printable.ts"

const MAX_FILES = 5000
/** The limit on added and removed lines, which reviewers are sent and which therefore decide the cost. */
const MAX_CHANGED_MB = 8
/** The limit on the whole text of the changed files, which a run holds in memory and in its log. */
const MAX_TEXT_MB = 40
const NAMED_FILES = 5
const ADVICE = "Name a narrower range, or add what is not source to .gitignore."

export function requireFewFiles(amount: number): void {
  if (amount > MAX_FILES)
    throw new UserError(`This change touches ${amount} files, and the limit is ${MAX_FILES}. ${ADVICE}`)
}

interface FileSize {
  path: string
  changed: number
  text: number
}

/** Adds up a change's size while it is read, and throws as soon as it is too large. */
export class SizeLimit {
  private readonly files: FileSize[] = []
  private changed = 0
  private text = 0

  add(path: string, before: string, after: string): void {
    const changed = bytesOnlyIn(before, after) + bytesOnlyIn(after, before)
    const text = Buffer.byteLength(after || before)
    this.files.push({ path, changed, text })
    this.changed += changed
    this.text += text
    if (this.changed > MAX_CHANGED_MB * MEGABYTE) this.refuse("changed", `${MAX_CHANGED_MB} MB of changed lines`)
    if (this.text > MAX_TEXT_MB * MEGABYTE) this.refuse("text", `${MAX_TEXT_MB} MB of text in the changed files`)
  }

  private refuse(measure: "changed" | "text", limit: string): never {
    const largest = this.files.toSorted((a, b) => b[measure] - a[measure]).slice(0, NAMED_FILES)
    const named = largest.map((file) => `${oneLine(file.path)} (${Math.ceil(file[measure] / 1024)} KB)`).join(", ")
    throw new UserError(`This change is over the limit of ${limit}. Its largest files are ${named}. ${ADVICE}`)
  }
}

/** Counts the bytes of the lines that `text` has more often than `other`. It is far quicker than a real diff. */
function bytesOnlyIn(text: string, other: string): number {
  if (text === "" || other === "") return Buffer.byteLength(text)
  const unmatched = new Map<string, number>()
  for (const line of other.split("\n")) unmatched.set(line, (unmatched.get(line) ?? 0) + 1)
  let bytes = 0
  for (const line of text.split("\n")) {
    const left = unmatched.get(line) ?? 0
    if (left > 0) unmatched.set(line, left - 1)
    else bytes += Buffer.byteLength(line) + 1
  }
  return bytes
}
