// Matches control characters, and the bidirectional overrides that can make a line display in a misleading order.
const CONTROLS = /[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu
const SEPARATORS = /[\u2028\u2029]/g

/** Makes text from a model or a file safe to print in a terminal. Line ends stay, and tabs become spaces. */
export function printable(text: string): string {
  return Bun.stripANSI(text.toWellFormed()).replace(CONTROLS, "").replace(SEPARATORS, " ").replaceAll("\t", "    ")
}

export function oneLine(text: string): string {
  return printable(text).replace(/\s+/g, " ").trim()
}

export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? "" : "s"}`
}
