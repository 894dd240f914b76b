import type { Answer } from "../schema/answer.ts"
import type { AgentCall } from "../schema/backend.ts"
import type { CommandCall, RawCall, ToolCall } from "./catalogue.ts"
import type { Lookup } from "./lookups.ts"

export type AnswerCall = Exclude<ToolCall, Lookup | CommandCall>

function titleInInput(input: unknown): unknown {
  return typeof input === "object" && input !== null && "title" in input ? input.title : undefined
}

/** An answer as it grows over the turns of a conversation. What is sent again is kept once. */
export class Draft {
  readonly answer: Answer = { summary: "", findings: [], verdict: null, edits: [], questions: [], tier: null }
  /** Each input that was taken, as JSON. The schemas give its keys a fixed order. */
  private readonly taken = new Set<string>()
  /** How many distinct titles the answer must reach to make up for findings that were not accepted. */
  private titlesOwed = 0
  /** The findings with a refused edit that has not been made good. */
  private readonly incomplete = new Set<string>()

  constructor(private readonly call: Pick<AgentCall, "produces" | "checkEdit">) {}

  /** Returns the reason if it is an edit that cannot be applied. */
  record({ name, input }: AnswerCall): string | undefined {
    const { answer } = this
    if (name === "report_verdict") answer.verdict = input
    if (name === "report_tier") answer.tier = input.tier
    if (name === "finish") answer.summary = input.summary
    const key = JSON.stringify(input)
    if (this.taken.has(key)) return undefined
    const why = name === "propose_edit" ? this.call.checkEdit?.(input, answer.edits) : undefined
    if (why !== undefined) return why
    this.taken.add(key)
    if (name === "propose_edit") answer.edits.push(input)
    if (name === "report_finding") answer.findings.push(input)
    if (name === "ask_user") answer.questions.push(input)
    return undefined
  }

  /** After each response: the findings whose edits it had refused, and how many edits there were before it. */
  noteRefusals(refused: readonly string[], editsBefore: number): void {
    for (const { finding } of this.answer.edits.slice(editsBefore)) this.incomplete.delete(finding)
    for (const finding of refused) this.incomplete.add(finding)
  }

  /** A finding's edits go in whole or not at all: half of a move is a deletion. */
  completed(): Answer {
    return {
      ...this.answer,
      edits: this.answer.edits.filter(({ finding }) => finding === "" || !this.incomplete.has(finding)),
    }
  }

  /** Notes the calls of a response that were not accepted, after its valid ones were taken. */
  noteLostCalls(calls: readonly RawCall[]): void {
    if (this.call.produces !== "findings") return
    const titles = this.titles()
    const lost = calls.filter(({ name, input }) => name.includes("finding") && !titles.has(titleInInput(input)))
    this.titlesOwed = Math.max(this.titlesOwed, titles.size + lost.length)
  }

  private titles(): Set<unknown> {
    return new Set(this.answer.findings.map(({ title }) => title))
  }

  /** Why the answer cannot be called whole. A finding that got lost on the way could turn a block into a pass. */
  whyIncomplete(): string | undefined {
    if (this.call.produces === "verdict" && !this.answer.verdict) return "report_verdict was not called"
    return this.titles().size < this.titlesOwed ? "a finding that was not accepted was not reported again" : undefined
  }
}
