import { z } from "zod"
import type { AgentCall } from "../../engine/schema/backend.ts"
import type { RawCall } from "../../engine/tools/catalogue.ts"
import * as inputs from "../../engine/tools/inputs.ts"
import { parseJson } from "../json.ts"
import type { Said } from "./dialect.ts"

type Product = AgentCall["produces"]
type Fields = Record<string, unknown>

interface Form {
  shape: z.ZodRawShape
  /** The tool calls that say the same, so that one validator judges every back end. */
  calls(answer: Fields): RawCall[]
}

/** What is not a list becomes a call that cannot be valid, and so is owed a repair. */
const each = (name: string, list: unknown): RawCall[] =>
  Array.isArray(list) ? list.map((input) => ({ name, input })) : [{ name, input: undefined }]

const FORMS: Record<Product, Form> = {
  summary: { shape: {}, calls: () => [] },
  findings: {
    shape: { findings: z.array(inputs.FindingInput) },
    calls: ({ findings }) => each("report_finding", findings),
  },
  verdict: { shape: inputs.VerdictInput.shape, calls: (input) => [{ name: "report_verdict", input }] },
  edits: {
    shape: { edits: z.array(inputs.EditInput), questions: z.array(inputs.QuestionInput) },
    calls: ({ edits, questions }) => [...each("propose_edit", edits ?? []), ...each("ask_user", questions ?? [])],
  },
  tier: { shape: inputs.TierInput.shape, calls: (input) => [{ name: "report_tier", input }] },
}

export function answerSchema(produces: Product): Record<string, unknown> {
  return inputs.jsonSchemaOf(z.object({ ...FORMS[produces].shape, ...inputs.FinishInput.shape }))
}

export function textOf(said: Said): string {
  return "text" in said ? said.text : JSON.stringify(said.value ?? null)
}

/** The answer as tool calls that end in `finish`. Undefined if it is not an object of the form at all. */
export function callsOf(said: Said, produces: Product): RawCall[] | undefined {
  const value =
    "text" in said ? parseJson(said.text.trim().replace(/^```(?:json)?\n([\s\S]*)\n```$/, "$1")) : said.value
  if (typeof value !== "object" || value === null || Array.isArray(value)) return undefined
  const answer = value as Fields
  // Saying nothing of findings is not the same as having none.
  if (produces === "findings" && !Array.isArray(answer.findings)) return undefined
  return [...FORMS[produces].calls(answer), { name: "finish", input: { summary: answer.summary } }]
}

/** One for each finding that an unreadable answer began. A repair that drops them must not pass. */
export function lostFindings(said: Said): RawCall[] {
  return (textOf(said).match(/"severity\\?"\s*:/g) ?? []).map(() => ({ name: "report_finding", input: undefined }))
}
