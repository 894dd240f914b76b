import { z } from "zod"
import type { AgentCall } from "../../engine/schema/backend.ts"
import type { RawCall } from "../../engine/tools/catalogue.ts"
import * as inputs from "../../engine/tools/inputs.ts"
import { parseJson } from "../json.ts"
import type { RawAnswer } from "./adapter.ts"

type Product = AgentCall["produces"]
type Fields = Record<string, unknown>

interface AnswerFormat {
  shape: z.ZodRawShape
  /** Converts an answer to the equivalent tool calls, so that one validator checks every back end. */
  calls(answer: Fields): RawCall[]
}

/** Makes one call for each item. A value that is not a list becomes an invalid call, which leads to a repair. */
const each = (name: string, list: unknown): RawCall[] =>
  Array.isArray(list) ? list.map((input) => ({ name, input })) : [{ name, input: undefined }]

const FORMATS: Record<Product, AnswerFormat> = {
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

export function answerSchema(call: Pick<AgentCall, "produces" | "asksEffort">): Record<string, unknown> {
  const findings = call.produces === "findings" && { findings: z.array(inputs.findingInputFor(call)) }
  return inputs.jsonSchemaOf(z.object({ ...FORMATS[call.produces].shape, ...findings, ...inputs.FinishInput.shape }))
}

export function answerText(said: RawAnswer): string {
  return "text" in said ? said.text : JSON.stringify(said.value ?? null)
}

/** Converts an answer to tool calls that end in `finish`. Returns undefined if it is not the required JSON object. */
export function answerAsCalls(said: RawAnswer, produces: Product): RawCall[] | undefined {
  const value =
    "text" in said ? parseJson(said.text.trim().replace(/^```(?:json)?\n([\s\S]*)\n```$/, "$1")) : said.value
  if (typeof value !== "object" || value === null || Array.isArray(value)) return undefined
  const answer = value as Fields
  // A missing list of findings must not be read as an empty one.
  if (produces === "findings" && !Array.isArray(answer.findings)) return undefined
  return [...FORMATS[produces].calls(answer), { name: "finish", input: { summary: answer.summary } }]
}

/** Makes an invalid call for each finding that an unreadable answer began, so that a repair that drops them fails. */
export function lostFindings(said: RawAnswer): RawCall[] {
  return (answerText(said).match(/"severity\\?"\s*:/g) ?? []).map(() => ({ name: "report_finding", input: undefined }))
}
