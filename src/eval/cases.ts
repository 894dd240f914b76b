import { existsSync, readdirSync, realpathSync, statSync } from "node:fs"
import { basename, isAbsolute, join } from "node:path"
import { codeOf, messageOf, UserError } from "../engine/base/errors.ts"
import { readTextFile } from "../engine/base/text/file.ts"
import { sha256 } from "../engine/base/text/hash.ts"
import { readCustomReviewers } from "../engine/repo/reviewers.ts"
import { pathFromRoot } from "../engine/repo/root.ts"
import type { Answers } from "./answers.ts"
import { type CaseFile, filesOf, holdsAnswers } from "./case-files.ts"
import { readAnswers } from "./read-answers.ts"

export const PLAN = "plan.md"
export const ANSWERS = "answers.toml"
const LAYOUT = `A case is a folder with ${PLAN}, repo/ and ${ANSWERS}.`
const MAX_PROBLEMS = 20

export interface EvalCase {
  name: string
  /** `folder` and `repo` are real absolute paths. */
  folder: string
  repo: string
  plan: string
  files: CaseFile[]
  /** The names of the custom reviewers that the case's repository defines. */
  reviewers: string[]
  answers: Answers
  /** A hash of everything that a reviewer can see, which excludes the case's name and answers. */
  sha256: string
}

const isFolder = (path: string): boolean => existsSync(path) && statSync(path).isDirectory()

/** Loads the cases in a folder, or the folder itself if it is a case. One error lists the problems of all cases. */
export async function loadCases(folder: string, shown = folder): Promise<EvalCase[]> {
  if (!isFolder(folder))
    throw new UserError(
      `${shown} ${existsSync(folder) ? "is not a folder" : "does not exist"}. Name a folder of cases.`,
    )
  if (existsSync(join(folder, ANSWERS)) || (existsSync(join(folder, PLAN)) && isFolder(join(folder, "repo"))))
    return [await loadCase(folder, shown)]
  const names = readdirSync(folder).filter((name) => !name.startsWith(".") && isFolder(join(folder, name)))
  if (names.length === 0) throw new UserError(`${shown} holds no case. ${LAYOUT}`)

  const loaded = await Promise.allSettled(names.sort().map((name) => loadCase(join(folder, name), join(shown, name))))
  const problems = loaded.flatMap((one) => (one.status === "rejected" ? messageOf(one.reason).split("\n") : []))
  const more = problems.length > MAX_PROBLEMS ? [`And ${problems.length - MAX_PROBLEMS} more.`] : []
  if (problems.length > 0) throw new UserError([...problems.slice(0, MAX_PROBLEMS), ...more].join("\n"))
  const cases = loaded.flatMap((one) => (one.status === "fulfilled" ? [one.value] : []))
  const duplicates = [...Map.groupBy(cases, (one) => one.sha256).values()].find((same) => same.length > 1)
  if (duplicates)
    throw new UserError(
      `${duplicates.map(({ name }) => name).join(" and ")} have the same plan and repository. Keep one.`,
    )
  return cases
}

export async function loadCase(given: string, shown = given): Promise<EvalCase> {
  const lacking = [PLAN, "repo/", ANSWERS].filter((part) => !existsSync(join(given, part)))
  if (lacking.length > 0) throw new UserError(`${shown} has no ${lacking.join(" and no ")}. ${LAYOUT}`)
  try {
    const [folder, repo] = [realpathSync(given), realpathSync(join(given, "repo"))]
    if (!isAbsolute(pathFromRoot(repo, folder)))
      throw new UserError(`${join(shown, "repo")} leads to a folder that holds the answers. Put a copy there.`)
    const { text: plan } = await readTextFile(join(folder, PLAN), join(shown, PLAN))
    if (plan.trim() === "") throw new UserError(`${join(shown, PLAN)} is empty. Write the plan there.`)
    const files = filesOf(repo, join(shown, "repo"))
    if (files.some(({ path }) => path.toLowerCase().split("/")[0] === PLAN))
      throw new UserError(`${join(shown, "repo", PLAN)} stands where the plan is copied to. Rename or remove it.`)
    const answers = await readAnswers(join(folder, ANSWERS), join(shown, ANSWERS), plan)
    const copy = files.find((file) => holdsAnswers(repo, file, answers))
    if (copy)
      throw new UserError(
        `${join(shown, "repo", copy.path)} holds the case's answers, and reviewers would read it. Remove it.`,
      )
    const custom = await readCustomReviewers(repo).catch((error: unknown) => {
      throw new UserError(`${join(shown, "repo")}: ${messageOf(error)}`)
    })
    const reviewers = custom.map(({ name }) => name)
    const content = JSON.stringify([plan, files.map((file) => [file.path, file.sha256])])
    return { name: basename(given), folder, repo, plan, files, reviewers, answers, sha256: sha256(content) }
  } catch (error) {
    throw codeOf(error) ? new UserError(`${shown} cannot be read (${messageOf(error)}).`) : error
  }
}
