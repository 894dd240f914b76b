import { applyEdits, type JSONPath, modify, type ParseError, parse, printParseErrorCode } from "jsonc-parser"
import type { z } from "zod"
import { lineAt } from "../../engine/text/lines.ts"

/** The parts of a file that `schema` names. */
export function readJson<Value>(text: string, schema: z.ZodType<Value>): Value {
  const errors: ParseError[] = []
  const value: unknown = text.trim() === "" ? {} : parse(text, errors, { allowTrailingComma: true })
  const [first] = errors
  if (first) throw new Error(`line ${lineAt(text, first.offset)} is not JSON (${printParseErrorCode(first.error)})`)
  const { data, error } = schema.safeParse(value)
  if (error) throw new Error(`${error.issues[0]?.path.join(".") || "its top level"} has an unexpected form`)
  return data
}

/** Sets or, with undefined, removes one value. The rest keeps its order and its layout. */
export function setJson(text: string, path: JSONPath, value: unknown): string {
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  "
  const formattingOptions = { insertSpaces: !indent.includes("\t"), tabSize: indent.length }
  const start = text.trim() === "" ? "{}\n" : text
  return applyEdits(start, modify(start, path, value, { formattingOptions }))
}
