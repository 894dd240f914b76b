import type { Answer, Failure, Observation, ProposedEdit, Usage } from "./answer.ts"

export type ModelFamily = "haiku" | "sonnet" | "opus"

export interface Probes {
  commands: boolean
  web: boolean
}

/** One fresh conversation with one agent. */
export interface AgentCall {
  key: string
  role: string
  /** What it must report before it finishes. With `summary`, its closing summary is the whole answer. */
  produces: "findings" | "verdict" | "edits" | "tier" | "summary"
  /** The workflow's wish; a model that the user named wins. */
  family?: ModelFamily
  /** The repository that the agent may read, as a real absolute path. */
  root: string
  /** Absolute paths inside `root` that the agent must not see. */
  hidden: string[]
  /** Some of `hidden` lie outside `root`, and a back end that can read there must hide them too. */
  hidesOutside?: boolean
  /** The text of a plan under review, which may lie outside `root`. Undefined for any other path. */
  planAt?: (path: string) => string | undefined
  system: string
  /** At most two blocks, the steadier first, the same for all agents of a round so that they are cached once. */
  shared: string[]
  /** Begins with the line `Role: NAME`. */
  instructions: string
  /** What it may do besides reading the repository. Neither, if left out. */
  probes?: Probes
  /** Why an edit cannot be applied, given the edits of this call that were taken before it. */
  checkEdit?: (edit: ProposedEdit, taken: readonly ProposedEdit[]) => string | undefined
}

/** The files that an agent may read. */
export type Scope = Pick<AgentCall, "root" | "hidden" | "planAt">

/** What a pane shows. Not logged, and not yet stripped of control sequences. */
export type Activity =
  | { kind: "text" | "thinking"; delta: string }
  /** One line, such as `read src/a.ts:30-80`, `found MAJOR …` or `overloaded, trying again`. */
  | { kind: "tool" | "found" | "notice"; line: string }
  /** The request in flight so far; `onUsage` supersedes it. */
  | { kind: "usage"; usage: Usage }

export interface CallHooks {
  signal: AbortSignal
  onActivity(activity: Activity): void
  /** Once for each request that was billed, failed ones too. */
  onUsage(usage: Usage): void
  /** Dollars left to spend. At zero or less no request may be sent. */
  budget(): number
  /** Asks the user whether a command may run without a sandbox. Left out where no one is there to ask. */
  permit?(command: string): Promise<boolean>
  /** Something that the report must say, such as that the server has no web search. Repeats are dropped. */
  onCaveat?(caveat: string): void
}

export type AgentResult = { ok: true; answer: Answer; observed: Observation[] } | { ok: false; failure: Failure }

export interface BackendInfo {
  name: string
  model: string
  billing: "per token" | "subscription" | "free" | "unknown price"
  /** Whether its use counts towards the spend limit, as a subscription's may. Left out, only `per token` does. */
  isCounted?: boolean
  /** Null where it is unknown. */
  contextTokens: number | null
  /** Where other roles run, if elsewhere. */
  others?: BackendInfo[]
}

export interface Backend {
  describe(role?: string, family?: ModelFamily): BackendInfo
  /** Never rejects: a failure is a value. */
  run(call: AgentCall, hooks: CallHooks): Promise<AgentResult>
}
