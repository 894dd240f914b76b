import { z } from "zod"
import { Tier } from "../schema/answer.ts"
import type { AgentCall } from "../schema/backend.ts"
import { Claim, Evidence, Severity, Verdict } from "../schema/findings.ts"

// These helpers accept what models often send: a missing or null field, the wrong case, or a number or list as a
// string. Such slips are not worth a repair turn.
const orElse = <T extends z.ZodType>(schema: T, fallback: z.input<T>): z.ZodType<z.output<T>> =>
  z.preprocess((value) => value ?? fallback, schema)
const anyCase = <T extends z.ZodType>(schema: T): z.ZodType<z.output<T>> =>
  z.preprocess((value) => (typeof value === "string" ? value.trim().toLowerCase() : value), schema)
const numeric = (value: unknown): unknown => (typeof value === "string" && /^\d+$/.test(value) ? Number(value) : value)
const listOf = <T extends z.ZodType>(item: T): z.ZodType<z.output<T>[]> =>
  z.preprocess((value) => decoded(value) ?? [], z.array(item))

function decoded(value: unknown): unknown {
  try {
    return typeof value === "string" ? JSON.parse(value.trim() || "null") : value
  } catch {
    return value
  }
}

const optionalText = orElse(z.string(), "")
const nonBlank = z.string().refine((text) => text.trim() !== "", "must not be blank")
const position = z.preprocess(numeric, z.int().nullish()).optional()
const line = z.preprocess((value) => {
  const number = numeric(value) ?? null
  return typeof number === "number" && number < 1 ? null : number
}, z.int().nullable())

const evidence = listOf(
  z.object({
    kind: anyCase(Evidence.shape.kind),
    source: z.string().describe("The file's path, the command or the URL."),
    quote: optionalText.describe("Copied exactly from the source, without line numbers."),
  }),
).describe("What you saw that backs this up. It is checked; leave it empty rather than guess.")

const assumes = z
  .preprocess(
    (value) =>
      [value ?? []]
        .flat()
        .filter((fact) => typeof fact !== "string" || !/^(|none|nothing|n\/a)\.?$/i.test(fact.trim())),
    z.array(z.string()),
  )
  .describe("Each fact about another program, library or device that this needs and that you did not check.")
const reproduction = z
  .preprocess(
    (value) => (typeof value === "string" && value.trim() === "" ? null : (value ?? null)),
    z.string().nullable(),
  )
  .describe("A bash script that fails while the defect stands, if your instructions ask for one; else null.")

export const ReadFileInput = z.object({
  path: nonBlank.describe("Relative to the repository's root."),
  start_line: position.describe("From 1."),
  end_line: position.describe("Inclusive."),
})
export type ReadFileInput = z.infer<typeof ReadFileInput>

export const ListInput = z.object({
  path: z.string().nullish().describe("A folder. Default: the whole repository."),
  glob: z.string().nullish().describe("Such as *.sql or src/**/*.test.ts."),
  offset: position.describe("How many results to skip."),
})
export type ListInput = z.infer<typeof ListInput>

export const SearchInput = z.object({
  pattern: z.string().describe("A ripgrep regular expression. Case is ignored unless it holds a capital."),
  literal: z.boolean().nullish().describe("Take the pattern as plain text."),
  ...ListInput.shape,
  path: z.string().nullish().describe("A folder or a file. Default: the whole repository."),
})
export type SearchInput = z.infer<typeof SearchInput>

export const CommandInput = z.object({ command: nonBlank.describe("A bash script, of one line or many.") })

export const FindingInput = z.object({
  title: nonBlank.describe("The defect itself, in at most twelve words."),
  problem: nonBlank.describe("What is wrong, and why."),
  scenario: z.string().describe("A concrete course of events in which it does harm."),
  impact: optionalText.describe("Your reasons for the severity, in brief."),
  severity: anyCase(Severity),
  fix: z.string().describe("The exact change that removes it."),
  confidence: orElse(anyCase(Claim.shape.confidence), "medium"),
  category: optionalText.describe("The dimension or technique, from your instructions, that found it; else empty."),
  effort: optionalText.describe("What the fix costs, in a few words."),
  path: optionalText.describe("The file under review in which the defect lies."),
  line: line.describe("Where the quote begins; null for the document as a whole."),
  quote: optionalText.describe("A short passage copied exactly from that place, without line numbers; may be empty."),
  evidence,
  assumes,
  reproduction,
  preexisting: orElse(z.boolean(), false).describe("True if the work under review neither causes nor worsens it."),
})

/** The fields of a finding that an agent is shown. Only a debate asks what a fix costs. */
export function findingInputFor({ asksEffort }: Pick<AgentCall, "asksEffort">): z.ZodType {
  return asksEffort ? FindingInput : FindingInput.omit({ effort: true })
}

export const VerdictInput = z.object({
  verdict: anyCase(Verdict.shape.verdict),
  reason: nonBlank,
  evidence,
  assumes,
  reproduction,
  severity: orElse(anyCase(Severity).nullable(), null).describe("A lower severity than the claimed one; else null."),
})

export const EditInput = z.object({
  finding: optionalText.describe("The id of the finding that this addresses; empty if you were given none."),
  path: nonBlank,
  old: z.string().describe("Text that occurs exactly once in the file, without line numbers. Empty for a new file."),
  new: z.string().describe("What replaces it."),
})

export const TierInput = z.object({ tier: Tier })

export const QuestionInput = z.object({
  question: nonBlank,
  options: listOf(z.string()).describe("The likely answers, your recommendation first."),
})

export const FinishInput = z.object({ summary: optionalText.describe("One or two sentences.") })

/** Converts a schema to the JSON Schema shown to a model, without the numeric bounds that structured output refuses. */
export function jsonSchemaOf(schema: z.ZodType): Record<string, unknown> {
  const { $schema: _, ...plain } = z.toJSONSchema(schema, {
    override: ({ jsonSchema }) => {
      delete jsonSchema.minimum
      delete jsonSchema.maximum
    },
  })
  return plain
}
