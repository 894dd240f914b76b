/** A reference in the text to a task or phase, or to a range of them that ends at `lastId`. */
export type Reference = { kind: ReferenceKind; id: string; lastId?: string; written: string }
export type ReferenceKind = "task" | "step" | "phase"

const WORDS: [ReferenceKind, string][] = [
  ["task", "tasks?|units?|タスク|任务|任務"],
  ["step", "steps?|ステップ|手順|步骤"],
  ["phase", "phases?|milestones?|stages?|フェーズ|阶段"],
]
const WORD = `(?:${WORDS.map(([kind, words]) => `(?<${kind}>${words})`).join("|")}) ?#?`
const NUMBER = String.raw`\d{1,4}(?:\.\d{1,3}){0,3}[a-z]?(?![a-z\d]|\.\d)`
const CODE = `(?:T|U|TASK)-?${NUMBER}`
const ONE = new RegExp(String.raw`\[?(?:${WORD})?(?<id>${CODE}|#?${NUMBER})\]?(?:\(#[^)]{0,80}\))?`, "iy")
const RANGE = / ?(?:[-–~〜]|\.\.\.?|through|thru|to|から|到|至) ?/y
const JOINT =
  /(?: ?\([^()]{0,100}\))?(?:\s?(?:[,+&/、と和与]|and\b|および|;(?= ?(?:Task |T)\d[\d.]*(?:$|[\n;,.])))){1,2}\s?/y
const ENDS_ITEM = /^(?: ?(?:$|[\n,.;()|+&/、。と和与–—-])| (?:and|through|to)\b)/

/** Matches the start of a reference. */
export const OPENING = new RegExp(
  String.raw`(?<![\w/.-])(?:(?:${WORDS.map(([, words]) => words).join("|")}) ?#?\d|(?:T|U|TASK)-?\d)`,
  "gi",
)

/** Reads a list such as "Tasks 1, 3 and 5-7" at `start`. Plain numbers count only if `bare` gives their kind. */
export function referencesAt(
  text: string,
  start: number,
  bare?: ReferenceKind,
): { references: Reference[]; end: number } {
  const references: Reference[] = []
  let end = start
  let kind = bare
  for (let at: number | undefined = start; at !== undefined; at = after(JOINT, text, end)) {
    const first = oneAt(text, at, kind)
    if (!first) break
    const dash = after(RANGE, text, first.end)
    const last = dash === undefined ? undefined : oneAt(text, dash, first.reference.kind)
    references.push(last ? { ...first.reference, lastId: last.reference.id } : first.reference)
    end = (last ?? first).end
    kind = /^\d/.test(first.reference.id) ? first.reference.kind : undefined
  }
  return { references, end }
}

/** Normalises a task's id, so that `T013b`, `t13b` and `13b` compare equal. */
export function taskKey(id: string): string {
  return id.toLowerCase().replace(/^(?:task|t|u)?-?0*(?=\d)/, "")
}

function oneAt(
  text: string,
  at: number,
  bare: ReferenceKind | undefined,
): { reference: Reference; end: number } | undefined {
  ONE.lastIndex = at
  const match = ONE.exec(text)
  const groups = match?.groups
  if (!match || !groups?.id) return undefined
  const id = groups.id.replace("#", "")
  const end = at + match[0].length
  const named = WORDS.find(([kind]) => groups[kind])?.[0] ?? (/^[TU]/.test(id) ? "task" : undefined)
  // A plain number must end its list item: "Task 1 and 2 new libraries" names one task. "#412" is a pull request.
  if (!named && (!/^\d|^#\d$/.test(groups.id) || !ENDS_ITEM.test(text.slice(end, end + 10)))) return undefined
  const kind = named ?? bare
  return kind && { reference: { kind, id, written: match[0].replace(/[[\]]|\(#.*/g, "") }, end }
}

function after(pattern: RegExp, text: string, at: number): number | undefined {
  pattern.lastIndex = at
  return pattern.test(text) ? pattern.lastIndex : undefined
}
