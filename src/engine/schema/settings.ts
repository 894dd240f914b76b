import { z } from "zod"
import { Depth } from "./target.ts"

export const Effort = z.enum(["low", "medium", "high", "xhigh", "max"])
export type Effort = z.infer<typeof Effort>

/**
 * Why a run may not edit its target. With `author-fixes`, the coding agent that asked for the review makes the edits.
 * With `unfixable`, the target cannot take edits, as when a range of commits is not checked out.
 */
const ReadOnlyReason = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("author-fixes") }),
  z.object({ kind: z.literal("unfixable"), message: z.string() }),
])
export type ReadOnlyReason = z.infer<typeof ReadOnlyReason>

/** Reads the reason from an older log, which holds it as a sentence. The sentence here must never be reworded. */
const ReadOnlySentence = z
  .string()
  .transform(
    (message): ReadOnlyReason =>
      message === "The agent that asked for this review does the fixing"
        ? { kind: "author-fixes" }
        : { kind: "unfixable", message },
  )

/** The settings of a run. Null leaves a choice to the workflow, the target or the back end. */
export const Settings = z.object({
  workflow: z.string(),
  depth: Depth.nullable(),
  reviewers: z.array(z.string()).nullable(),
  maxRounds: z.number().nullable(),
  /** Lowers the workflow's round limit, and never raises it. `maxRounds` overrides it. */
  roundCap: z.number().nullable().default(null),
  maxCost: z.number(),
  backend: z.string().nullable(),
  model: z.string().nullable(),
  effort: Effort.nullable().default(null),
  /** Allows a headless run to edit the target. */
  fix: z.boolean(),
  /** Fixes accepted minor findings once, even if nothing blocks. */
  fixMinors: z.boolean().default(false),
  /** Whether a person is present to answer prompts. */
  interactive: z.boolean(),
  hasModel: z.boolean(),
  /** Forbids all edits, even with `fix`. It is worked out again each time that the run is opened. */
  readOnly: z.union([ReadOnlyReason, ReadOnlySentence]).nullable().default(null),
  /** The conversation with the coding agent that asked for the review: the one exception to reviewers' isolation. */
  briefing: z.string().default(""),
  /** The user's extra instructions for the reviewers. */
  focus: z.string().default(""),
  /** Whether agents may run commands, where the sandbox works. */
  commands: z.boolean().default(true),
  /** Whether agents may search the web, where the back end can. */
  web: z.boolean().default(true),
  /** The fixer writes an edit for each accepted finding, to be posted to a pull request as a suggestion. */
  suggest: z.boolean().default(false),
  /** Whether the rejections in the repository's records apply. */
  trustRecords: z.boolean().default(false),
  /** Each round's edits become a commit. */
  commit: z.boolean().default(false),
  /** The absolute path of the folder for the rounds' Markdown files. */
  artifacts: z.string().nullable().default(null),
})
export type Settings = z.infer<typeof Settings>

export const DEFAULT_MAX_COST_USD = 10

/** Says to the user why the run may not edit its target. */
export function describeReadOnly(readOnly: ReadOnlyReason): string {
  return readOnly.kind === "author-fixes" ? "The agent that asked for this review does the fixing" : readOnly.message
}

export const DEFAULT_SETTINGS: Settings = {
  workflow: "plan",
  depth: null,
  reviewers: null,
  maxRounds: null,
  roundCap: null,
  maxCost: DEFAULT_MAX_COST_USD,
  backend: null,
  model: null,
  effort: null,
  fix: false,
  fixMinors: false,
  interactive: false,
  hasModel: false,
  readOnly: null,
  briefing: "",
  focus: "",
  commands: true,
  web: true,
  suggest: false,
  trustRecords: false,
  commit: false,
  artifacts: null,
}
