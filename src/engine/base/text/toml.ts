import { parse, stringify, TomlError } from "smol-toml"
import { UserError } from "../errors.ts"

/** A fault is told by its place, and never quotes the text. */
export function parseToml(text: string, name: string): Record<string, unknown> {
  try {
    return parse(text.replace(/^\ufeff/, ""), { integersAsBigInt: "asNeeded" })
  } catch (error) {
    if (!(error instanceof TomlError)) throw error
    // The rest of the message quotes the file, which may hold a key.
    const cause = error.message.split("\n")[0]?.replace(/^Invalid TOML document: /, "")
    const line = text.split("\n")[error.line - 1] ?? ""
    const key = line.match(/^\s*([a-z_.]{1,40})\s*[=:]/)?.[1]
    const where = `${name}:${error.line}:${error.column}`
    throw new UserError(`${where} is not valid TOML${key ? `, at ${key}` : ""}: ${cause}. ${adviceOn(line)}`)
  }
}

function adviceOn(line: string): string {
  if (/[“”‘’]/.test(line)) return 'Use straight quotes (").'
  if (/[^\S \t]|\p{Cf}/u.test(line))
    return "The line holds an invisible character, such as a no-break space: retype it."
  return 'Write each key once, as key = "text" or key = 2.5.'
}

/** A value on one line. The library writes a table that way only inside a list of lists. */
export function inlineToml(value: unknown): string {
  return stringify({ value: [[value]] }).replace(/^value = \[ \[ | \] \]\s*$/g, "")
}
