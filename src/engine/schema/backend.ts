import type { Answer, Failure, Observation, ProposedEdit, Usage } from "./answer.ts"

/** How capable a model a workflow asks for. Each back end maps the sizes to its own models. */
export type ModelSize = "small" | "standard" | "large"

/** The tools that let an agent test a claim: running commands and searching the web. */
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
  /** The model size that the workflow prefers. A model that the user named overrides it. */
  size?: ModelSize
  /** The repository that the agent may read, as a real absolute path. */
  root: string
  /** Absolute paths inside `root` that the agent must not see. */
  hidden: string[]
  /** Some of `hidden` lie outside `root`, and a back end that can read there must hide them too. */
  hidesOutside?: boolean
  /** The text of a plan under review, which may lie outside `root`. Undefined for any other path. */
  planAt?: (path: string) => string | undefined
  system: string
  /** The prompt prefix that a round's agents share, so it is cached once: at most two blocks, the more stable first. */
  shared: string[]
  /** Begins with the line `Role: NAME`. */
  instructions: string
  /** What the agent may do besides reading the repository. If this is left out, it may only read. */
  probes?: Probes
  /** Returns why an edit cannot be applied on top of the edits already `taken` from this call. */
  checkEdit?: (edit: ProposedEdit, taken: readonly ProposedEdit[]) => string | undefined
}

/** The files that an agent may read. */
export type Scope = Pick<AgentCall, "root" | "hidden" | "planAt">

/** Live progress of a call, for the TUI. It is not logged, and may still hold terminal control sequences. */
export type Activity =
  | { kind: "text" | "thinking"; delta: string }
  /** One line, such as `read src/a.ts:30-80`, `found MAJOR …` or `overloaded, trying again`. */
  | { kind: "tool" | "found" | "notice"; line: string }
  /** The usage so far of the request in flight. `onUsage` gives the final figure. */
  | { kind: "usage"; usage: Usage }

export interface CallHooks {
  signal: AbortSignal
  onActivity(activity: Activity): void
  /** Called once for each request that was billed, even if it failed. */
  onUsage(usage: Usage): void
  /** Dollars left to spend. At zero or less no request may be sent. */
  budget(): number
  /** Asks the user whether a command may run without a sandbox. Left out where no one is there to ask. */
  permit?(command: string): Promise<boolean>
  /** Adds a caveat to the run's result, such as that the server has no web search. Repeats are dropped. */
  onCaveat?(caveat: string): void
}

export type AgentResult = { ok: true; answer: Answer; observed: Observation[] } | { ok: false; failure: Failure }

export interface BackendInfo {
  name: string
  model: string
  billing: "per token" | "subscription" | "free" | "unknown price"
  /** Whether usage counts towards the spend limit. By default it counts only with `per token` billing. */
  isCounted?: boolean
  /** Null where it is unknown. */
  contextTokens: number | null
  /** The back ends of the roles that do not run on this one. */
  others?: BackendInfo[]
}

/** Runs agent calls on a model, through an API or another program. */
export interface Backend {
  describe(role?: string, size?: ModelSize): BackendInfo
  /** Runs one call. The promise never rejects: a failure is returned as a result. */
  run(call: AgentCall, hooks: CallHooks): Promise<AgentResult>
}
