import { DEFAULT_MAX_COST_USD, DEFAULT_SETTINGS, type Settings } from "../engine/schema/settings.ts"
import type { RepositoryConfig, UserConfig } from "./schema.ts"

export function defined<Values extends object>(values: Values): Partial<Values> {
  return Object.fromEntries(Object.entries(values).filter(([, value]) => value !== undefined)) as Partial<Values>
}

/** Returns a new run's settings. Flags override the repository's file, which overrides the user's. */
export function runSettings(
  kind: "plan" | "diff",
  given: Partial<Settings>,
  user: UserConfig,
  repository: RepositoryConfig,
): Partial<Settings> {
  const review =
    kind === "plan"
      ? planReview(given, user, repository)
      : { reviewers: repository.diff?.reviewers ?? user.diff?.reviewers }
  return {
    ...defined({ ...review, ...limits(user, repository), commands: user.commands, web: user.web }),
    ...defined(given),
  }
}

function planReview(given: Partial<Settings>, user: UserConfig, repository: RepositoryConfig): Partial<Settings> {
  const workflow = given.workflow ?? repository.workflow ?? user.workflow
  // A file's reviewers were chosen for its own workflow, and must not replace the critic of a debate.
  const file = [repository, user].find((file) => file.reviewers && panelOf(file.workflow) === panelOf(workflow))
  return { workflow, reviewers: file?.reviewers, depth: user.depth }
}

function panelOf(workflow: string = DEFAULT_SETTINGS.workflow): string {
  return workflow === "auto" ? "plan" : workflow
}

function limits(user: UserConfig, repository: RepositoryConfig): Partial<Settings> {
  const lowered = (limit: number, to = limit): number => Math.min(limit, to)
  const maxCost = lowered(user.max_cost ?? DEFAULT_MAX_COST_USD, repository.max_cost)
  // The workflow's own limit may depend on the run, so the engine takes the lower of the two.
  if (user.max_rounds === undefined) return { maxCost, roundCap: repository.max_rounds }
  return { maxCost, maxRounds: lowered(user.max_rounds, repository.max_rounds) }
}
