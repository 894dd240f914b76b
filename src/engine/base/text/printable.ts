// Matches control characters, and the bidirectional overrides that can make a line display in a misleading order.
const CONTROLS = /[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu
const PLAIN_WORD = /^[!-~]*$/
const SEPARATORS = /[\u2028\u2029]/g

/**
 * Makes text from a model or a file safe to print in a terminal. Line ends stay, and tabs become spaces. Other control
 * characters become visible marks and nothing is dropped, so that the user sees all that they approve.
 */
export function printable(text: string): string {
  const lines = text.toWellFormed().replaceAll("\r\n", "\n")
  return lines.replace(CONTROLS, markOf).replace(SEPARATORS, " ").replaceAll("\t", "    ")
}

/** Drops colour codes and other control characters, where marks for them would split a word that must be recognised. */
export function withoutControls(text: string): string {
  return Bun.stripANSI(text).replace(CONTROLS, "")
}

/** Gives a control character's symbol, such as ␛, or its code if Unicode has no symbol for it. */
function markOf(control: string): string {
  const code = control.charCodeAt(0)
  if (code < 0x20) return String.fromCharCode(0x2400 + code)
  return `‹U+${code.toString(16).toUpperCase().padStart(4, "0")}›`
}

export function oneLine(text: string): string {
  // Most cells of a long table need no change, and testing for that is much quicker.
  return PLAIN_WORD.test(text) ? text : printable(text.replace(/\s+/g, " ")).trim()
}

export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? "" : "s"}`
}
