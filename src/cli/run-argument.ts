import { existsSync, realpathSync } from "node:fs"
import { resolve } from "node:path"
import { UserError } from "../engine/base/errors.ts"
import { listRuns } from "../engine/storage/run-index.ts"
import { storedRuns } from "../engine/storage/runs.ts"
import type { Store } from "../engine/storage/store.ts"
import type { Invocation } from "./commands.ts"

/** Resolves RUN to a run id. A plan's path means its newest run, and undefined means the repository's newest. */
export function runArgument({ operand, cwd }: Invocation, store: Store): string | undefined {
  if (operand === undefined || storedRuns(store).some(({ id }) => id.startsWith(operand))) return operand
  const plan = realPath(cwd, operand)
  if (plan === undefined) return operand
  for (const listed of listRuns(store)) {
    const target = "target" in listed ? listed.target : undefined
    if (target?.kind === "plan" && realPath(store.root, target.path) === plan) return listed.id
  }
  throw new UserError(`There is no run of ${operand}. \`review-tui runs\` lists this repository's runs.`)
}

function realPath(base: string, path: string): string | undefined {
  const absolute = resolve(base, path)
  return existsSync(absolute) ? realpathSync(absolute) : undefined
}
