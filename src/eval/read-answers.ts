import type { z } from "zod"
import { UserError } from "../engine/base/errors.ts"
import { readTextFile } from "../engine/base/text/file.ts"
import { wholeLines } from "../engine/base/text/lines.ts"
import { occurrences } from "../engine/base/text/occurrences.ts"
import { parseToml } from "../engine/base/text/toml.ts"
import { Answers, type Defect } from "./answers.ts"
import { matchKeywords } from "./keywords.ts"

/**
 * Reads `answers.toml`, and refuses it if it is malformed or would score the plan wrongly. `name` is what error
 * messages call the file.
 */
export async function readAnswers(path: string, name: string, plan: string): Promise<Answers> {
  const refusal = (problems: string[]): UserError =>
    new UserError(problems.map((problem) => `${name}: ${problem}`).join("\n"))
  const written = parseToml((await readTextFile(path, name)).text, name)
  const parsed = Answers.safeParse(written, { reportInput: true })
  if (!parsed.success) throw refusal(parsed.error.issues.map((issue) => describe(issue, written)))
  const defects = parsed.data.defect
  const problems = defects.flatMap((defect) => flawsOf(defect, defects, plan).map((it) => `defect ${defect.id}: ${it}`))
  if (problems.length > 0) throw refusal(problems)
  return parsed.data
}

function describe(issue: z.core.$ZodIssue, written: Record<string, unknown>): string {
  const [table = "", index, key] = issue.path
  const entries = written[String(table)]
  const id = Array.isArray(entries) && typeof index === "number" ? (entries[index]?.id ?? index + 1) : undefined
  const where = id === undefined ? "" : `${String(table)} ${id}: `
  if (issue.code === "unrecognized_keys") return `${where}there is no such key as ${issue.keys.join(", ")}.`
  const field = String(key ?? table)
  if (issue.input === undefined) return `${where}${field} is missing.${field === "version" ? " Add version = 1." : ""}`
  return `${where}${field}${issue.message.startsWith("must") ? "" : ":"} ${issue.message}.`
}

function flawsOf(defect: Defect, all: Defect[], plan: string): string[] {
  const flaws: string[] = []
  const caughtBy = (words: string): Defect[] => all.filter(({ signs }) => matchKeywords(words, signs))
  const showing = (words: string, { signs }: Defect): string => JSON.stringify(matchKeywords(words, signs))
  if (all.find(({ id }) => id === defect.id) !== defect) flaws.push("another defect has this id.")

  const places = occurrences(plan, defect.quote)
  if (places.length !== 1) flaws.push(`its quote occurs ${places.length} times in plan.md, and must occur once.`)
  else {
    const [start = 0] = places
    const line = wholeLines(plan, start, start + defect.quote.length)
    if (matchKeywords(line, defect.signs))
      flaws.push(`repeating its line would score, by ${showing(line, defect)}. Add a group that the line lacks.`)
  }
  for (const [index, example] of defect.examples.entries()) {
    const lacking = defect.signs.find((group) => !matchKeywords(example, [group]))
    if (lacking) flaws.push(`example ${index + 1} holds no sign of the group ${JSON.stringify(lacking)}.`)
    for (const other of caughtBy(example).filter((caught) => caught !== defect))
      flaws.push(`example ${index + 1} also catches ${other.id}, by ${showing(example, other)}.`)
  }
  for (const [index, miss] of defect.near_misses.entries()) {
    for (const caught of caughtBy(miss))
      flaws.push(`near miss ${index + 1} catches ${caught.id}, by ${showing(miss, caught)}.`)
  }
  return flaws
}
