import { readFileSync } from "node:fs"
import { ZodError } from "zod"
import { messageOf, UserError } from "../base/errors.ts"

/** A kind of JSON file that is stored with its version in a `format` field. `docs/formats.md` lists them. */
export interface StoredFormat {
  /** What error messages call the file, such as "run log". */
  name: string
  version: number
  /** Tells the user what to do about a damaged file. */
  remedy: string
}

/** Reads a JSON file and checks its version and its shape. A damaged or newer file is refused by name. */
export function readVersioned<Value>(format: StoredFormat, file: string, parse: (value: unknown) => Value): Value {
  return refusingDamage(format, file, () => {
    const value: unknown = JSON.parse(readFileSync(file, "utf8"))
    requireVersion(format, file, value)
    return parse(value)
  })
}

export function requireVersion({ name, version }: StoredFormat, file: string, header: unknown): void {
  const found = numberField(header, "format")
  if (found === version) return
  throw new UserError(`The ${name} ${file} has format ${found}, and this version reads ${version}. Upgrade review-tui.`)
}

/** Runs `read`, and turns its failure into an error that names the file, the line if given, and the remedy. */
export function refusingDamage<Value>(format: StoredFormat, file: string, read: () => Value, line?: number): Value {
  try {
    return read()
  } catch (error) {
    if (error instanceof UserError) throw error
    const why = error instanceof ZodError ? "its content is not valid" : messageOf(error)
    const where = line === undefined ? "" : ` at line ${line}`
    throw new UserError(`The ${format.name} ${file} is damaged${where} (${why}). ${format.remedy}`)
  }
}

export function numberField(value: unknown, name: string): number {
  const field: unknown = Object(value)[name]
  if (typeof field !== "number") throw new Error(`it has no "${name}" number`)
  return field
}
