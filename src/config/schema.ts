import { isAbsolute } from "node:path"
import { z } from "zod"
import { PROTOCOL_NAMES } from "../backends/providers.ts"
import { Effort } from "../engine/schema/settings.ts"
import { Depth } from "../engine/schema/target.ts"
import { PLAN_WORKFLOWS } from "../engine/workflows/index.ts"

// Each error completes the sentence "KEY must be …". None quotes the value, which may be a key.
const text = (error: string) => z.string({ error }).trim().min(1, { error })
const oneOf = <const Option extends string>(options: readonly Option[]) =>
  z.preprocess(
    (value) => (typeof value === "string" ? value.trim().toLowerCase() : value),
    z.enum(options, { error: `one of ${options.map((option) => `"${option}"`).join(", ")}` }),
  )
const table = <Shape extends z.ZodRawShape>(shape: Shape) => z.strictObject(shape, { error: "a table" })
const tables = <Value extends z.ZodType>(value: Value) => z.record(z.string(), value, { error: "a table" })

const WHOLE = { error: "a whole number from 1 up, without quotes" }
const whole = z.int(WHOLE).positive(WHOLE)
const RATE = { error: "dollars for a million tokens, as a number such as 0 or 2.5" }
const rate = z.number(RATE).nonnegative(RATE)
const SWITCH = { error: "true or false, without quotes" }
const DOLLARS = { error: "dollars above 0, as a number such as 2.5" }
const NAMES = { error: 'a list of names, such as ["structural", "skeptic"]' }
const reviewers = z
  .array(text("a name in quotes"), NAMES)
  .min(1, NAMES)
  .transform((names) => [...new Set(names)])

const GLOB = 'a glob in quotes that does not begin with "!"'
const globs = z.array(text(GLOB).regex(/^[^!]/, { error: GLOB }), { error: 'a list of globs, such as ["docs/**"]' })

const COMMAND = "a program's name or its absolute path, without arguments"
const VARIABLE = "the name of an environment variable, such as OPENROUTER_API_KEY"
const KEY = "a key in quotes, of plain ASCII characters"

const MODEL = {
  model: text("a model's id in quotes"),
  effort: oneOf(Effort.options),
}
export const RouteTable = table({ backend: text("a back end's name in quotes"), ...MODEL }).partial()
export type RouteTable = z.infer<typeof RouteTable>

/** A back end's name, or a table that also gives its model or effort. */
const routeOf = <Table extends z.ZodType>(schema: Table) =>
  z.preprocess((value) => (typeof value === "string" ? { backend: value } : value), schema)
const NamedRoute = routeOf(RouteTable.extend({ backend: text("a back end's name in quotes") }))

export const ServerTable = table({
  ...MODEL,
  protocol: oneOf(PROTOCOL_NAMES),
  base_url: z.url({ protocol: /^https?$/, error: "an http:// or https:// address" }),
  api_key: text(KEY).regex(/^[ -~]+$/, { error: KEY }),
  api_key_env: text(VARIABLE).regex(/^[A-Z_][A-Z\d_]*$/, { error: VARIABLE }),
  context_tokens: whole,
  max_output_tokens: whole,
  timeout_seconds: whole.max(86_400, { error: "at most 86400" }),
  parallel: whole,
}).partial()
export type ServerTable = z.infer<typeof ServerTable>

export const ProgramTable = table({
  ...MODEL,
  // A relative path would lead into the repository under review.
  command: text(COMMAND).refine((path) => isAbsolute(path) || /^(~\/.*|[^/\s]+)$/.test(path), { error: COMMAND }),
  timeout_seconds: ServerTable.shape.timeout_seconds,
  parallel: whole,
}).partial()
export type ProgramTable = z.infer<typeof ProgramTable>

export const PriceTable = table({ input: rate, output: rate, cache_read: rate.optional() })

/** The settings that a repository may choose. It is untrusted, so none says where text is sent or what is run. */
export const RepositoryConfig = table({
  workflow: oneOf(PLAN_WORKFLOWS),
  reviewers,
  max_rounds: whole,
  max_cost: z.number(DOLLARS).positive(DOLLARS),
  diff: table({ reviewers, include: globs, exclude: globs }).partial(),
}).partial()
export type RepositoryConfig = z.infer<typeof RepositoryConfig>

export const UserConfig = table({
  ...RepositoryConfig.shape,
  ...RouteTable.shape,
  depth: oneOf(Depth.options),
  commands: z.boolean(SWITCH),
  web: z.boolean(SWITCH),
  roles: tables(routeOf(RouteTable)),
  second_opinion: NamedRoute,
  fallback: NamedRoute,
  offer_backend: z.boolean({ error: "true or false, without quotes" }),
  backends: table({ claude: ProgramTable, codex: ProgramTable }).partial().catchall(ServerTable),
  prices: tables(PriceTable),
}).partial()
export type UserConfig = z.infer<typeof UserConfig>
