import { posix } from "node:path"
import { endingsOf } from "../../../base/paths.ts"
import type { CheckFinding } from "../../../schema/findings.ts"
import { type CheckResults, findingAt, type Hint, hintAt } from "../finding.ts"
import type { Repository } from "../repository.ts"
import { type Assessment, assessPath } from "./assess.ts"
import { plainPath } from "./parse.ts"
import type { PlannedFiles } from "./planned.ts"
import { renamesOf } from "./renames.ts"
import { nearFile, repairsOf, type Suggestion } from "./repair.ts"
import { type PathMatch, parentFolders } from "./resolve.ts"

type MissingPath = Assessment & { path: string; mentions: PathMatch[] }

/** Limits the searches for a similar name: each reads a folder, and a plan for the wrong repository needs many. */
const MOST_SEARCHES = 200

/** Reports paths that the plan relies on, but that do not exist and that no step creates. */
export async function missingPaths(
  mentions: PathMatch[],
  planned: PlannedFiles,
  repository: Repository,
): Promise<CheckResults> {
  const cases = [...byFile(mentions.filter(({ matches }) => matches.length === 0))].flatMap(
    ([path, same]): MissingPath[] => {
      const judgement = assessPath(same, planned, repository)
      return judgement ? [{ ...judgement, path, mentions: same }] : []
    },
  )
  cases.sort((a, b) => Number(b.certainty === "missing") - Number(a.certainty === "missing"))
  const formerPath = ({ path, at }: MissingPath): string => {
    const [home] = parentFolders({ ...at, path }, repository)
    return home ? `${home}/${posix.basename(path)}` : path
  }
  const renames = await renamesOf(repository.root, cases.slice(0, MOST_SEARCHES).map(formerPath), (path) =>
    repository.tree.has(path),
  )

  const results: CheckResults = { findings: [], hints: [] }
  for (const [index, one] of cases.entries()) {
    const renamed = renames.get(formerPath(one))
    const near = index < MOST_SEARCHES ? nearFile({ ...one.at, path: one.path }, repository) : undefined
    const suggestion: Suggestion | undefined = renamed ? { path: renamed, why: "renamed", isClear: true } : near
    const isShownByGit =
      renamed !== undefined && one.mentions.every(({ intent }) => intent === "names" || intent === "reads")
    if (one.certainty === "missing" || isShownByGit) results.findings.push(findingOf(one, suggestion))
    else if (suggestion || one.at.intent !== "writes") results.hints.push(hintOf(one, suggestion))
  }
  return results
}

/** Groups mentions by file. A shortened path joins the longest path that ends in it. */
function byFile(mentions: PathMatch[]): Map<string, PathMatch[]> {
  const longest = new Map<string, string>()
  const paths = [...new Set(mentions.map(({ path }) => path))].filter((path) => !/^(?:\/|\.\.\/)/.test(path))
  for (const path of paths.sort((a, b) => b.length - a.length)) {
    if (!longest.has(path)) for (const ending of endingsOf(path)) if (!longest.has(ending)) longest.set(ending, path)
  }
  return Map.groupBy(mentions, ({ path }) => longest.get(path) ?? path)
}

function findingOf({ at, path, mentions }: MissingPath, suggestion: Suggestion | undefined): CheckFinding {
  const subject = at.form === "diagram" ? at.path : plainPath(at.written)
  const kind = at.shape === "folder" ? "folder" : "file"
  return findingAt("missing-path", subject, at, {
    title: `${subject} does not exist`,
    problem: `The plan relies on ${subject}, but the repository has no such ${kind} and no step creates it.${clueOf(suggestion)}`,
    fix: suggestion?.isClear
      ? `Name ${suggestion.path} instead.`
      : `Name the right ${kind}, or say which step creates this one.`,
    repair: suggestion?.isClear ? repairsOf(mentions, path, suggestion.path) : [],
    written: at.written,
  })
}

function hintOf({ at, path }: MissingPath, suggestion: Suggestion | undefined): Hint {
  return hintAt(at, `${path} is not in the repository, and no step clearly creates it.${clueOf(suggestion)}`)
}

function clueOf(suggestion: Suggestion | undefined): string {
  if (!suggestion) return ""
  const { path, why } = suggestion
  if (why === "renamed") return ` Git shows that it was renamed to ${path}.`
  return why === "near" ? ` The nearest name is ${path}.` : ` The only one of that name is ${path}.`
}
