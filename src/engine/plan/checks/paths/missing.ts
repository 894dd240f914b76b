import { posix } from "node:path"
import type { CheckFinding } from "../../../schema/findings.ts"
import { findingAt, type Hint, hintAt, type Results } from "../finding.ts"
import type { Repository } from "../repository.ts"
import { endingsOf } from "../tree.ts"
import { type Judgement, judge } from "./judge.ts"
import type { Made } from "./made.ts"
import { renamesOf } from "./renames.ts"
import { nearFile, repairsOf, type Successor } from "./repair.ts"
import { homesOf, type Resolved } from "./resolve.ts"
import { plainPath } from "./spelling.ts"

type Case = Judgement & { path: string; mentions: Resolved[] }

/** Looking for a near name reads a whole folder, so a plan for another repository altogether gets only so many. */
const MOST_SEARCHES = 200

export async function missingPaths(mentions: Resolved[], made: Made, repository: Repository): Promise<Results> {
  const cases = [...byFile(mentions.filter(({ matches }) => matches.length === 0))].flatMap(([path, same]): Case[] => {
    const judgement = judge(same, made, repository)
    return judgement ? [{ ...judgement, path, mentions: same }] : []
  })
  cases.sort((a, b) => Number(b.verdict === "missing") - Number(a.verdict === "missing"))
  const formerPath = ({ path, at }: Case): string => {
    const [home] = homesOf({ ...at, path }, repository)
    return home ? `${home}/${posix.basename(path)}` : path
  }
  const renames = await renamesOf(repository.root, cases.slice(0, MOST_SEARCHES).map(formerPath), (path) =>
    repository.tree.has(path),
  )

  const results: Results = { findings: [], hints: [] }
  for (const [index, one] of cases.entries()) {
    const renamed = renames.get(formerPath(one))
    const near = index < MOST_SEARCHES ? nearFile({ ...one.at, path: one.path }, repository) : undefined
    const successor: Successor | undefined = renamed ? { path: renamed, why: "renamed", isClear: true } : near
    const isShownByGit =
      renamed !== undefined && one.mentions.every(({ stance }) => stance === "names" || stance === "reads")
    if (one.verdict === "missing" || isShownByGit) results.findings.push(findingOf(one, successor))
    else if (successor || one.at.stance !== "writes") results.hints.push(hintOf(one, successor))
  }
  return results
}

/** A short spelling joins the longer one that ends in it. */
function byFile(mentions: Resolved[]): Map<string, Resolved[]> {
  const longest = new Map<string, string>()
  const paths = [...new Set(mentions.map(({ path }) => path))].filter((path) => !/^(?:\/|\.\.\/)/.test(path))
  for (const path of paths.sort((a, b) => b.length - a.length)) {
    if (!longest.has(path)) for (const ending of endingsOf(path)) if (!longest.has(ending)) longest.set(ending, path)
  }
  return Map.groupBy(mentions, ({ path }) => longest.get(path) ?? path)
}

function findingOf({ at, path, mentions }: Case, successor: Successor | undefined): CheckFinding {
  const subject = at.form === "diagram" ? at.path : plainPath(at.written)
  const kind = at.shape === "folder" ? "folder" : "file"
  return findingAt("missing-path", subject, at, {
    title: `${subject} does not exist`,
    problem: `The plan relies on ${subject}, but the repository has no such ${kind} and no step creates it.${clueOf(successor)}`,
    fix: successor?.isClear
      ? `Name ${successor.path} instead.`
      : `Name the right ${kind}, or say which step creates this one.`,
    repair: successor?.isClear ? repairsOf(mentions, path, successor.path) : [],
    written: at.written,
  })
}

function hintOf({ at, path }: Case, successor: Successor | undefined): Hint {
  return hintAt(at, `${path} is not in the repository, and no step clearly creates it.${clueOf(successor)}`)
}

function clueOf(successor: Successor | undefined): string {
  if (!successor) return ""
  const { path, why } = successor
  if (why === "renamed") return ` Git shows that it was renamed to ${path}.`
  return why === "near" ? ` The nearest name is ${path}.` : ` The only one of that name is ${path}.`
}
