import { type JSONPath, type Node, type ParseError, parse, parseTree, printParseErrorCode } from "jsonc-parser"
import type { z } from "zod"
import { lineAt } from "../../engine/base/text/lines.ts"

/** Parses a JSON file's text, and returns the parts that `schema` names. An empty text counts as an empty object. */
export function readJson<Value>(text: string, schema: z.ZodType<Value>): Value {
  const errors: ParseError[] = []
  const value: unknown = text.trim() === "" ? {} : parse(text, errors, { disallowComments: true })
  const [first] = errors
  if (first) throw new Error(`line ${lineAt(text, first.offset)} is not JSON (${printParseErrorCode(first.error)})`)
  const { data, error } = schema.safeParse(value)
  if (error) throw new Error(`${error.issues[0]?.path.join(".") || "its top level"} has an unexpected form`)
  return data
}

/**
 * Sets or, with undefined, removes one value; -1 appends to a list. No other byte changes,
 * which the parser's own `modify` does not promise: it lays out the neighbouring entries anew.
 */
export function setJson(text: string, path: JSONPath, value: unknown): string {
  const source = text.trim() === "" ? "{}\n" : text
  let node = parseTree(source)
  for (const [depth, step] of path.entries()) {
    if (!node) break
    // If a key occurs twice, the last one is edited, because that is the one that JSON parsers use.
    const member =
      typeof step === "number"
        ? node.children?.[step]
        : node.children?.findLast(({ children }) => children?.[0]?.value === step)
    if (!member) return value === undefined ? text : append(source, node, step, nest(path.slice(depth + 1), value))
    if (value === undefined && depth === path.length - 1) return remove(source, node, member)
    node = member.type === "property" ? member.children?.[1] : member
  }
  if (!node) throw new Error("it holds no JSON value")
  return splice(source, node.offset, endOf(node), serialize(source, value, marginOf(source, node)))
}

function nest(path: JSONPath, value: unknown): unknown {
  return path.reduceRight((inner, step) => (typeof step === "number" ? [inner] : { [step]: inner }), value)
}

function append(text: string, parent: Node, step: string | number, value: unknown): string {
  const last = parent.children?.at(-1)
  const outer = marginOf(text, parent)
  const lastMargin = last && /[\r\n]/.test(text.slice(parent.offset, last.offset)) ? marginOf(text, last) : ""
  const margin = last ? lastMargin : outer + indentOf(text)
  const key = typeof step === "string" ? `${JSON.stringify(step)}: ` : ""
  const member = margin + key + serialize(text, value, margin)
  if (last) return splice(text, endOf(last), endOf(last), `,${member}`)
  return splice(text, parent.offset + 1, parent.offset + 1, member + outer)
}

function remove(text: string, parent: Node, member: Node): string {
  const members = parent.children ?? []
  const [before, after] = [-1, 1].map((side) => members[members.indexOf(member) + side])
  if (before) return splice(text, endOf(before), endOf(member), "")
  if (after) return splice(text, member.offset, after.offset, "")
  return splice(text, parent.offset + 1, endOf(parent) - 1, "")
}

/** Formats a value as JSON. `margin` is a line ending plus indentation; if it is empty, the value takes one line. */
function serialize(text: string, value: unknown, margin: string): string {
  return margin ? JSON.stringify(value, null, indentOf(text)).replaceAll("\n", margin) : JSON.stringify(value)
}

function marginOf(text: string, { offset }: Node): string {
  const line = text.slice(text.lastIndexOf("\n", offset) + 1, offset)
  return (text.includes("\r\n") ? "\r\n" : "\n") + (/^[ \t]*/.exec(line)?.[0] ?? "")
}

function indentOf(text: string): string {
  return /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  "
}

function endOf({ offset, length }: Node): number {
  return offset + length
}

function splice(text: string, start: number, end: number, inserted: string): string {
  return text.slice(0, start) + inserted + text.slice(end)
}
