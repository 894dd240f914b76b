import type { Answer } from "../schema/answer.ts"
import type { AgentCall } from "../schema/backend.ts"
import type { CommandCall, RawCall, ToolCall } from "./catalogue.ts"
import type { Lookup } from "./lookups.ts"

export type AnswerCall = Exclude<ToolCall, Lookup | CommandCall>

function titleInInput(input: unknown): unknown {
  return typeof input === "object" && input !== null && "title" in input ? input.title : undefined
}

/** Collects an agent's answer over the turns of a conversation. A repeated tool call is recorded only once. */
export class Draft {
  readonly answer: Answer = { summary: "", findings: [], verdict: null, edits: [], questions: [], tier: null }
  /** The recorded inputs as JSON, used to detect repeats. The schemas give the keys a fixed order. */
  private readonly taken = new Set<string>()
  /** How many distinct finding titles the answer needs before every invalid report counts as sent again. */
  private titlesOwed = 0
  /** The ids of findings that have a refused edit and no corrected edit yet. */
  private readonly incomplete = new Set<string>()

  constructor(private readonly call: Pick<AgentCall, "produces" | "checkEdit">) {}

  /** Adds a tool call to the answer. For an edit that cannot be applied, it returns the reason instead. */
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

  /**
   * Updates which findings have incomplete edits after a response. `refused` lists the findings whose edits were
   * refused, and `editsBefore` is the number of edits that the answer had before the response.
   */
  noteRefusals(refused: readonly string[], editsBefore: number): void {
    for (const { finding } of this.answer.edits.slice(editsBefore)) this.incomplete.delete(finding)
    for (const finding of refused) this.incomplete.add(finding)
  }

  /**
   * Returns the answer without the edits of incomplete findings. A finding's edits are applied together or not at all,
   * since half of a move would be a deletion.
   */
  completed(): Answer {
    return {
      ...this.answer,
      edits: this.answer.edits.filter(({ finding }) => finding === "" || !this.incomplete.has(finding)),
    }
  }

  /** Counts the findings that were lost in invalid tool calls. Call it after recording the response's valid calls. */
  noteLostCalls(calls: readonly RawCall[]): void {
    if (this.call.produces !== "findings") return
    const titles = this.titles()
    const lost = calls.filter(({ name, input }) => name.includes("finding") && !titles.has(titleInInput(input)))
    this.titlesOwed = Math.max(this.titlesOwed, titles.size + lost.length)
  }

  private titles(): Set<unknown> {
    return new Set(this.answer.findings.map(({ title }) => title))
  }

  /** Says why the answer is incomplete, if it is. A lost finding counts, because it could cause a false pass. */
  whyIncomplete(): string | undefined {
    if (this.call.produces === "verdict" && !this.answer.verdict) return "report_verdict was not called"
    return this.titles().size < this.titlesOwed ? "a finding that was not accepted was not reported again" : undefined
  }
}
