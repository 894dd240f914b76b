// biome-ignore lint/suspicious/noExplicitAny: tests look into request bodies freely
export type Json = any

export interface ToolCall {
  tool: string
  /** A string is streamed as it is, so that it can be broken JSON. */
  input: Json
}

/** A part of a web search, which the server plays itself. */
export type SearchPart = { query: string; id: string } | { found: string[] | string; id: string } | { cites: string }

/** Text that arrives delta by delta. */
export interface Flow {
  deltas: AsyncIterable<string>
}

/** Text, thinking, a tool call, part of a search, or something to wait for at that point of the stream. */
export type Block = string | Flow | { thinking: string } | ToolCall | SearchPart | Promise<unknown> | (() => unknown)

export interface ReplyOptions {
  stop?: string
  status?: number
  error?: Record<string, unknown>
  headers?: Record<string, string>
  ending?: "whole" | "cut" | "error"
  /** Milliseconds, or something to wait for, before the first token; milliseconds after it. */
  delays?: { firstToken?: number | Promise<unknown>; rest?: number }
  outputTokens?: number
}

export interface Reply extends ReplyOptions {
  blocks: Block[]
}

export interface ModelCall {
  role: string
  /** Which conversation of this role, from 0. A retried first turn counts as a new one. */
  nth: number
  turn: number
  body: Json
  headers: Headers
  /** All system and message text. */
  text: string
  /** All tool results. */
  results: string
  usage: Record<string, number>
}

export type Script = Reply[] | ((call: ModelCall) => Reply | Promise<Reply>)

export const tool = (name: string, input: Json = {}): ToolCall => ({ tool: name, input })
export const FINISH = tool("finish", { summary: "Done." })
export const reply = (blocks: Block[] = [], options: ReplyOptions = {}): Reply => ({ blocks, ...options })
export const answer = (...blocks: Block[]): Reply => reply([...blocks, FINISH])

/** A search and its result: URLs, or an error code. The two may be put in different replies. */
export function webSearch(query: string, found: string[] | string): [SearchPart, SearchPart] {
  const id = `srvtoolu_${Bun.hash(query).toString(36)}`
  return [
    { query, id },
    { found, id },
  ]
}

/** One reply for each turn of a conversation; the last one repeats. */
export function turns(...replies: Reply[]): Script {
  return (call) => replies[Math.min(call.turn, replies.length - 1)] as Reply
}

export function finding(overrides: Record<string, unknown> = {}): ToolCall {
  const title = overrides.title ?? "A step is missing"
  const problem = overrides.problem ?? title
  return tool("report_finding", {
    severity: "major",
    title,
    problem,
    scenario: problem,
    fix: "Add it.",
    confidence: "medium",
    category: "",
    path: "plan.md",
    line: 1,
    quote: "",
    evidence: [],
    ...overrides,
  })
}

export function verdict(word: string, reason = "The code shows it."): Reply {
  return answer(tool("report_verdict", { verdict: word, reason, evidence: [] }))
}

/** Proposes each edit whose finding the fixer was given, under the id that stands before its title. */
export function fixer(...edits: (readonly [ToolCall, string, string])[]): Script {
  return ({ text }) =>
    answer(
      ...edits.flatMap(([{ input }, old, replacement]) => {
        const before = text.slice(0, Math.max(0, text.lastIndexOf(input.title)))
        const id = before.match(/\bF\d+\b/g)?.at(-1)
        return id ? [tool("propose_edit", { finding: id, path: input.path, old, new: replacement })] : []
      }),
    )
}
