import { parse, stringify, TomlError } from "smol-toml"
import { UserError } from "../errors.ts"

/** Parses TOML. A syntax error gives its line and column but never quotes a value, which could be a secret. */
export function parseToml(text: string, name: string): Record<string, unknown> {
  try {
    return parse(text.replace(/^\ufeff/, ""), { integersAsBigInt: "asNeeded" })
  } catch (error) {
    if (!(error instanceof TomlError)) throw error
    // Only the message's first line is used. The rest quotes the file, which may hold an API key.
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

/** Formats a value as one line of TOML. The library writes a table inline only inside a list of lists. */
export function inlineToml(value: unknown): string {
  return stringify({ value: [[value]] }).replace(/^value = \[ \[ | \] \]\s*$/g, "")
}
