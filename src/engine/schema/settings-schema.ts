import { z } from "zod"
import { Depth } from "./target-schema.ts"

export const Effort = z.enum(["low", "medium", "high", "xhigh", "max"])
export type Effort = z.infer<typeof Effort>

/** Null leaves the choice to the workflow, the target or the back end. */
export const Settings = z.object({
  workflow: z.string(),
  depth: Depth.nullable(),
  reviewers: z.array(z.string()).nullable(),
  maxRounds: z.number().nullable(),
  /** Lowers the workflow's round limit, and never raises it. `maxRounds` beats it. */
  roundCap: z.number().nullable().default(null),
  maxCost: z.number(),
  backend: z.string().nullable(),
  model: z.string().nullable(),
  effort: Effort.nullable().default(null),
  /** Headless runs edit nothing without it. */
  fix: z.boolean(),
  /** A person is there to answer. */
  interactive: z.boolean(),
  hasModel: z.boolean(),
  /** Why nothing may be edited, whoever asks. Worked out anew each time that the run is opened. */
  readOnly: z.string().nullable().default(null),
  /** The conversation with the agent that asked for the review: the one exception to isolation. */
  briefing: z.string().default(""),
  /** Each round's edits become a commit. */
  commit: z.boolean().default(false),
  /** The absolute path of the folder for the rounds' Markdown files. */
  artifacts: z.string().nullable().default(null),
})
export type Settings = z.infer<typeof Settings>
