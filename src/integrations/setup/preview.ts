import { structuredPatch } from "diff"
import type { SettingsChange } from "./settings-file.ts"

/** Renders the change as patch lines. Unchanged text is omitted, even within a line, as it may hold a secret key. */
export function previewOf({ before, after }: SettingsChange): string[] {
  const options = { context: 0, stripTrailingCr: true, comparator: (a: string, b: string) => bare(a) === bare(b) }
  const { hunks } = structuredPatch("", "", before, after, "", "", options)
  return hunks.flatMap(({ oldStart, lines }) => {
    const side = (sign: string): string =>
      lines.flatMap((line) => (line.startsWith(sign) ? `${line.slice(1)}\n` : [])).join("")
    const [old, fresh] = [side("-"), side("+")]
    const head = sharedLength([...old], [...fresh])
    const rests = [old, fresh].map((text) => [...text].slice(head).reverse())
    const tail = sharedLength(rests[0] ?? [], rests[1] ?? [])
    const [removed = "", added = ""] = rests.map((rest) => rest.slice(tail).reverse().join(""))
    // A value that is replaced is shown with its line, if that is short enough to hold nothing else.
    const isWhole = removed !== "" && added !== "" && lines.every((line) => (line.match(/":/g) ?? []).length < 2)
    return [
      ...(before === "" ? [] : [`@@ line ${oldStart}`]),
      ...signed("-", isWhole ? old : removed),
      ...signed("+", isWhole ? fresh : added),
    ]
  })
}

/** Strips a line's trailing comma and line ending, so that neither counts as a change. */
function bare(line: string): string {
  return line.replace(/,?\r?\n?$/, "")
}

function sharedLength(a: readonly string[], b: readonly string[]): number {
  const differs = a.findIndex((character, at) => character !== b[at])
  return differs < 0 ? a.length : differs
}

function signed(sign: string, text: string): string[] {
  return text.split("\n").flatMap((line) => (/^[\s,]*$/.test(line) ? [] : sign + line))
}
