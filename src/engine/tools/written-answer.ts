// Reads a reviewer's free text for signs that its tool calls are not its whole answer. These signs can only stop a
// pass. Nothing that a reviewer writes as text ever grants one.

/** The severity field of a tool call that was written out, as JSON, as XML or in function syntax. */
const WRITTEN_CALL = /(?:["'=]severity["']?\s*[:>]|<severity>|\bseverity\s*=)\s*["']?(?:blocker|major|minor)\b/gi
/** A line such as `Severity: major`. */
const SEVERITY_LINE = /^[\W\d]*severity\W+(?:blocker|critical|major|high|medium)\b/gim
/** A line such as `1. **BLOCKER**: The retry sends twice`. */
const LABELLED_LINE =
  /^[\W\d]*(?:blocker|critical|major|must.fix)(?: (?:issue|finding))?(?: ?#?\d+)?[*_]*(?:[:\])]| [-–—])(?![\W_]*(?:none|no|0|n\/a)\b)[^\n]*\w/gim
/** A line such as `Found one blocker`. */
const COUNT_LINE = /^(?:I )?(?:found |reported )?(?:an?|one|two|three|[1-9]) (?:blocker|major|critical)s?\b.*/gim
const SETTLED = /\b(?:is|was|are|were|been|now) (?:fixed|resolved|addressed)\b|\W (?:fixed|resolved|addressed)\W*$/i
const NOTHING_FOUND =
  /\b(?:no|zero|not (?:find|see) any) (?:\w+ ){0,2}(?:findings?|issues?|defects?|problems?|blockers?|concerns?)\b|\bnothing (?:to report|wrong|blocking)|\bfound nothing|\b(?:looks|is|seems) (?:good|fine|sound|solid|correct)\b|\blgtm\b/i
const UNFINISHED = new RegExp(
  [
    String.raw`(?:^|[.;:(] ?|\bI(?: have|'ve| am|'m)? )(?:ran|run|running)? ?out of (?:turns|responses|context|time|tokens)`,
    String.raw`\bI (?:hit|reached) (?:the|my) (?:turn|response|context) (?:limit|window)`,
    String.raw`\bmy context (?:window )?(?:is|was|got) (?:nearly |almost )?full`,
    String.raw`\b(?:could not|couldn't|did not|didn't|unable to) (?:finish|complete) (?:the|my|this) review`,
    String.raw`\b(?:my|this|the) review is (?:incomplete|partial|unfinished)`,
  ].join("|"),
  "im",
)

/** Counts the `report_finding` calls that a text holds in written form. */
export function writtenCalls(text: string): number {
  return /finding|tool_call|["']scenario["']/.test(text) ? (text.match(WRITTEN_CALL)?.length ?? 0) : 0
}

/** Counts the findings that a text labels with a blocking severity. */
export function labelledFindings(text: string): number {
  const linesLike = (pattern: RegExp): number => text.match(pattern)?.filter((line) => !SETTLED.test(line)).length ?? 0
  return Math.max(linesLike(LABELLED_LINE), linesLike(SEVERITY_LINE), Math.min(1, linesLike(COUNT_LINE)))
}

export function saysNothingFound(text: string): boolean {
  return NOTHING_FOUND.test(text)
}

/** Whether a reviewer says that it stopped before it had reviewed everything. */
export function saysUnfinished(summary: string): boolean {
  return UNFINISHED.test(summary)
}
