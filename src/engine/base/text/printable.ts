// Bidirectional overrides can make a line read as something that it is not.
const CONTROLS = /[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu
const SEPARATORS = /[\u2028\u2029]/g

/** Text from a model or a file, made safe for a terminal. Line ends stay; tabs become spaces. */
export function printable(text: string): string {
  return Bun.stripANSI(text.toWellFormed()).replace(CONTROLS, "").replace(SEPARATORS, " ").replaceAll("\t", "    ")
}

export function oneLine(text: string): string {
  return printable(text).replace(/\s+/g, " ").trim()
}

export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? "" : "s"}`
}
