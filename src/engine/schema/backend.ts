import type { Answer, Failure, Observation, ProposedEdit, Usage } from "./answer.ts"

/** How capable a model a workflow asks for. Each back end maps the sizes to its own models. */
export type ModelSize = "small" | "standard" | "large"

/** What a tool returns to the agent. */
export interface ToolResult {
  text: string
  isError: boolean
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
  /** The text of a plan under review, which may lie outside `root`. Undefined for any other path. */
  planAt?: (path: string) => string | undefined
  system: string
  /** The prompt prefix that a round's agents share, so it is cached once: at most two blocks, the more stable first. */
  shared: string[]
  /** Begins with the line `Role: NAME`. */
  instructions: string
  /** Runs a command in the agent's own scratch copy. It is left out for an agent that may only read. */
  runCommand?(command: string): Promise<ToolResult>
  /** The agent usually takes longest of those that start with it, so it should not wait for them. */
  takesLongest?: boolean
  /** Offers web search. If it is `expected`, the report says when it was not to be had. */
  web?: "expected" | "optional"
  /** Each finding must say what its fix costs. */
  asksEffort?: boolean
  /** Returns why an edit cannot be applied on top of the edits already `taken` from this call. */
  checkEdit?: (edit: ProposedEdit, taken: readonly ProposedEdit[]) => string | undefined
}

/** The files that an agent may read. */
export interface Scope extends Pick<AgentCall, "root" | "hidden" | "planAt"> {
  /** The user's own checkout, where `root` is a worktree or an export of a commit. Installed packages come from it. */
  checkout?: string
  /** The commit whose history commands see. The default is `HEAD`. */
  commit?: string
}

/** Live progress of a call, for the TUI. It is not logged, and may still hold terminal control sequences. */
export type Activity =
  | { kind: "text" | "thinking"; delta: string }
  /** A piece of the JSON of a tool call. It is passed on only where the call's summary is its whole answer. */
  | { kind: "tool-input"; delta: string }
  /** One line, such as `read src/a.ts:30-80` or `found MAJOR …`. */
  | { kind: "tool" | "found"; line: string }
  /** A notice that `replacesLast` updates the one before it, as a countdown does. */
  | { kind: "notice"; line: string; replacesLast?: boolean }
  /** The usage so far of the request in flight. `onUsage` gives the final figure. */
  | { kind: "usage"; usage: Usage }

export interface CallHooks {
  signal: AbortSignal
  onActivity(activity: Activity): void
  /** Called once for each request that was billed, even if it failed. */
  onUsage(usage: Usage): void
  /** Dollars left to spend. At zero or less no request may be sent. */
  budget(): number
  /** Waits until the spend limit has room for a request of this likely cost, beside the other requests in flight. */
  reserve?(usd: number): Promise<void>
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
  /** Dollars per million tokens, where they are known before the first call. */
  price?: { input: number; output: number; cacheRead: number } | null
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
