import { lineAt, wholeLines } from "../base/text/lines.ts"
import { locateQuote, type Range } from "../base/text/locate.ts"
import type { Texts } from "../repo/texts.ts"
import type { Observation } from "../schema/answer.ts"
import type { CheckedEvidence, Claim, Evidence, Report, Verdict } from "../schema/findings.ts"

/** What quotes and evidence are checked against. */
interface EvidenceSources {
  texts: Texts
  observed: readonly Observation[]
  /** For each path, the lines that the last fix wrote. */
  fixedLines: ReadonlyMap<string, ReadonlySet<string>>
}

type Checked = Pick<Report, "path" | "line" | "quoteStanding" | "evidence" | "inLastFix">

/** Checks a claim against the files and what its agent observed, and corrects its line from its quote. */
export function checkClaim(claim: Claim, sources: EvidenceSources): Checked {
  const path = sources.texts.canonical(withoutLine(claim.path, sources.texts))
  const text = sources.texts.read(path) ?? ""
  const evidence = claim.evidence.map((piece) => checkEvidence(piece, sources))
  const range = nearest(text, claim.quote, claim.line)
  const gap = range || claim.quote.trim() === "" ? undefined : sources.texts.removedAt(path, claim.quote.trim())
  if (gap !== undefined) {
    const line = text === "" ? null : Math.min(gap, lineAt(text, text.length - 1))
    return { path, line, quoteStanding: "holds", evidence, inLastFix: false }
  }
  if (!range) {
    const isInText = claim.line !== null && claim.line >= 1 && claim.line <= lineAt(text, text.length)
    const quoteStanding = claim.quote.trim() === "" ? "none" : "broken"
    return { path, line: isInText ? claim.line : null, quoteStanding, evidence, inLastFix: false }
  }
  const fixedLines = sources.fixedLines.get(path)
  const inLastFix = fixedLines !== undefined && linesAround(text, range).some((line) => fixedLines.has(line))
  return { path, line: lineAt(text, range.start), quoteStanding: "holds", evidence, inLastFix }
}

/**
 * Checks a verdict's evidence. A dismissal that rests on invented evidence or on memory becomes `unverifiable`, and
 * invented evidence lowers no severity, since either could let a defect pass.
 */
export function checkVerdict(given: Verdict, sources: EvidenceSources): Verdict {
  const evidence = given.evidence.map((piece) => checkEvidence(piece, sources))
  const isInvented = evidence.length > 0 && !evidence.some(({ holds }) => holds)
  const verdict = { ...given, evidence, severity: isInvented ? null : given.severity }
  const flaw = isInvented ? "evidence that does not hold" : given.assumes?.length ? "a fact that it did not check" : ""
  if (!flaw || (given.verdict !== "refuted" && given.verdict !== "harmless")) return verdict
  const reason = `It said "${given.verdict}" on ${flaw}. ${given.reason}`
  return { ...verdict, verdict: "unverifiable", reason, severity: null }
}

/** Whether an edit changed the very passage that a report quotes, and not merely another copy of it. */
export function isQuoteGone({ quote, line }: Report, before: string, after: string): boolean {
  const range = nearest(before, quote, line)
  if (!range) return false
  const isRarer = (needle: string): boolean => locateQuote(after, needle).length < locateQuote(before, needle).length
  return isRarer(quote.trim()) && isRarer(linesAround(before, range).join("\n"))
}

function nearest(text: string, quote: string, line: number | null): Range | undefined {
  const distance = (range: Range): number => Math.abs(lineAt(text, range.start) - (line ?? 0))
  return locateQuote(text, quote.trim()).toSorted((a, b) => distance(a) - distance(b))[0]
}

function linesAround(text: string, { start, end }: Range): string[] {
  return wholeLines(text, start, end).split("\n")
}

function withoutLine(source: string, texts: Texts): string {
  return texts.exists(source) ? source : source.replace(/(?::~?\d+(?:[-:,]\d+)*|#L\d+(?:-L?\d+)?)$/, "")
}

function checkEvidence(piece: Evidence, { texts, observed }: EvidenceSources): CheckedEvidence {
  const quote = piece.quote.trim()
  if (piece.kind === "command") return checkCommand(piece, observed)
  if (piece.kind === "url") {
    // A search result's text reaches the model encrypted, so only its address can be checked.
    const holds = observed.some(({ kind, source }) => kind === "url" && plainUrl(source) === plainUrl(piece.source))
    return { ...piece, holds, line: null }
  }
  const source = texts.canonical(withoutLine(piece.source, texts))
  if (quote === "") return { ...piece, source, holds: texts.exists(source), line: null }
  const text = texts.read(source) ?? ""
  const range = nearest(text, quote, Number(piece.source.match(/[:L](\d+)[\d:,L-]*$/)?.[1] ?? 0))
  const holds = range !== undefined || texts.removedAt(source, quote) !== undefined
  return { ...piece, source, holds, line: range ? lineAt(text, range.start) : null }
}

/** A long command may be cited by a part of it. The evidence then shows the whole command that printed the quote. */
function checkCommand(piece: Evidence, observed: readonly Observation[]): CheckedEvidence {
  const [cited, quote] = [plainCommand(piece.source), piece.quote.trim()]
  const printing = observed.filter(
    ({ kind, text }) => kind === "command" && (quote === "" || locateQuote(text, quote).length > 0),
  )
  if (printing.some(({ source }) => plainCommand(source) === cited)) return { ...piece, holds: true, line: null }
  const whole = cited && quote ? printing.findLast(({ source }) => plainCommand(source).includes(cited)) : undefined
  return { ...piece, source: whole?.source ?? piece.source, holds: whole !== undefined, line: null }
}

function plainUrl(source: string): string {
  return (URL.parse(source)?.href ?? source.trim()).replace(/\/?(#.*)?$/, "")
}

function plainCommand(source: string): string {
  return source
    .trim()
    .replace(/^\$ |\/$/g, "")
    .replace(/\s+/g, " ")
}
