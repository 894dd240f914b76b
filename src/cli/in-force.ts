import type { Examined } from "../config/diagnose.ts"
import { combineGlobs } from "../config/path-filter.ts"
import { runSettings } from "../config/run-settings.ts"
import type { Environment } from "../engine/base/environment.ts"
import { UserError } from "../engine/base/errors.ts"
import { readConventions } from "../engine/repo/conventions.ts"
import { readCustomReviewers } from "../engine/repo/reviewers.ts"
import { DEFAULT_SETTINGS } from "../engine/schema/settings.ts"
import { claudeFiles } from "../integrations/setup/claude.ts"
import { codexFiles } from "../integrations/setup/codex.ts"
import { plannedChange, type SettingsFile } from "../integrations/setup/settings-file.ts"

/** The rules, reviewers, globs and hooks that apply in one repository, as `doctor` lists them. */
export interface InForce {
  /** The rule files that every review reads. Those in subfolders depend on what is reviewed. */
  rules: string[]
  reviewers: {
    workflow: string
    /** The reviewers that the configuration names, or null if it leaves the choice to the workflow. */
    plan: string[] | null
    diff: string[] | null
    custom: string[]
    /** The globs of each custom reviewer that takes part only for certain files. */
    paths: Record<string, string[]>
  }
  /** The configured globs that choose the files of a code review. */
  globs: { include: string[]; exclude: string[] }
  /** The settings files through which a coding agent starts reviews. */
  hooks: { tool: string; kind: "hook" | "mcp"; scope: "user" | "repository"; path: string }[]
}

/** Lists what is in force. A rule or a reviewer that would stop a review is recorded as a problem. */
export async function findInForce(root: string, env: Environment, examined: Examined): Promise<InForce> {
  const { user, repository, recordProblem } = examined
  const { workflow = DEFAULT_SETTINGS.workflow, reviewers: plan = null } = runSettings("plan", {}, user, repository)
  const { reviewers: diff = null } = runSettings("diff", {}, user, repository)
  const { include = [], exclude = [] } = combineGlobs({}, user, repository) ?? {}
  const own = (await readCustomReviewers(root).catch(recordProblem)) ?? []
  const custom = own.map(({ name }) => name)
  const paths = Object.fromEntries(own.flatMap(({ name, paths }) => (paths ? [[name, paths]] : [])))
  return {
    rules: (await readConventions(root).catch(recordProblem))?.map(({ path }) => path) ?? [],
    reviewers: { workflow, plan, diff, custom, paths },
    globs: { include, exclude },
    hooks: [undefined, root].flatMap((folder) => hooksIn(folder, env)),
  }
}

/** Finds our entries by planning their removal, so that this and `setup --remove` cannot disagree. */
function hooksIn(root: string | undefined, env: Environment): InForce["hooks"] {
  const request = { env, root, command: undefined, keyVariables: [] }
  const places: { tool: string; kind: "hook" | "mcp"; file: () => SettingsFile | undefined }[] = [
    { tool: "claude", kind: "hook", file: () => claudeFiles(request)[0] },
    { tool: "claude", kind: "mcp", file: () => claudeFiles(request)[1] },
    { tool: "codex", kind: "mcp", file: () => codexFiles(request)[0] },
  ]
  return places.flatMap(({ tool, kind, file }) => {
    try {
      const settings = file()
      const change = settings && plannedChange(settings)
      if (!change || change.after === change.before) return []
      return { tool, kind, scope: root ? "repository" : "user", path: change.path }
    } catch (error) {
      // A settings file that cannot be parsed runs no hook, so it is neither listed nor counted as a problem.
      if (error instanceof UserError) return []
      throw error
    }
  })
}
