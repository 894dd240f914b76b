import { overlap, type Token } from "./terms.ts"

/** A text read as a template: `pattern` is its plain words, and `slots` what follows each word that is a name or quoted. */
type Template = { pattern: Set<string>; slots: Map<string, string[]> }

/** The parts of a report that distinguish it from another with nearly the same wording. */
export type ReportSubject = { title: Template; whole: Template; titleTerms: Set<string>; mentions: Set<string> }

/** The share of their plain words at which two texts follow one pattern. */
const ALIKE = 0.5
/** Two full reports of one defect often share half of their words, so only a much closer match is a pattern. */
const FULL_ALIKE = 0.8

export function reportSubject(title: Token[], problem: Token[], quoteTerms: ReadonlySet<string>): ReportSubject {
  const whole = [...title, ...problem]
  return {
    title: template(title, quoteTerms),
    whole: template(whole, quoteTerms),
    titleTerms: new Set(title.flatMap((token) => token.terms)),
    mentions: new Set(whole.flatMap((token) => [...spellings(token.text), ...token.terms])),
  }
}

export function titlesAlike(a: ReportSubject, b: ReportSubject): boolean {
  return alike(a.title, b.title, ALIKE)
}

/** Whether two reports follow one pattern and fill one of its slots differently, each with what the other never mentions. */
export function differInSubject(
  a: ReportSubject,
  b: ReportSubject,
  areFull: boolean,
  counts: (filler: string) => boolean,
): boolean {
  const foreign = (fillers: string[] | undefined, rival: ReportSubject): boolean =>
    fillers?.some((filler) => !rival.mentions.has(filler) && counts(filler)) ?? false
  return (["title", "whole"] as const).some(
    (part) =>
      [...a[part].slots].some(([word, fillers]) => foreign(fillers, b) && foreign(b[part].slots.get(word), a)) &&
      alike(a[part], b[part], areFull && part === "whole" ? FULL_ALIKE : ALIKE),
  )
}

function template(tokens: Token[], quoteTerms: ReadonlySet<string>): Template {
  const slots = new Map<string, string[]>()
  for (const [at, { text, isName, terms }] of tokens.entries()) {
    const fillers = isName ? [text] : terms.filter((term) => quoteTerms.has(term))
    const word = tokens[at - 1]?.text ?? ""
    if (fillers.length > 0) slots.set(word, [...(slots.get(word) ?? []), ...fillers])
  }
  return { pattern: new Set(tokens.flatMap((token) => (token.isName ? [] : token.terms))), slots }
}

function alike(a: Template, b: Template, least: number): boolean {
  return a.pattern.size + b.pattern.size === 0 || overlap(a.pattern, b.pattern) >= least
}

/** `src/db.ts` also goes by `db.ts`, and `user.save` by `save`. */
function spellings(name: string): string[] {
  return [name, ...name.split("/"), ...(/^[\d.]+$/.test(name) ? [] : name.split("."))]
}
