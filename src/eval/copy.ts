import { copyFileSync, mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { dirname, join } from "node:path"
import { resolvePlan } from "../engine/plan/resolve.ts"
import type { PlanRef } from "../engine/schema/target.ts"
import { type EvalCase, PLAN } from "./cases.ts"

export interface CaseCopy {
  root: string
  ref: PlanRef
}

/**
 * Calls `use` with a temporary copy of the case's repository, with the plan at its root. Neither the copy nor its path
 * reveals which case it is.
 */
export async function withCopy<Value>(one: EvalCase, use: (copy: CaseCopy) => Promise<Value>): Promise<Value> {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "review-tui-")))
  const remove = (): void => rmSync(folder, { recursive: true, force: true })
  const root = join(folder, "repo")
  try {
    mkdirSync(root)
    for (const { path, link } of one.files) {
      mkdirSync(dirname(join(root, path)), { recursive: true })
      if (link === null) copyFileSync(join(one.repo, path), join(root, path))
      else symlinkSync(link, join(root, path))
    }
    writeFileSync(join(root, PLAN), one.plan)
    return await use({ root, ref: await resolvePlan(PLAN, { cwd: root, root, spec: null }) })
  } finally {
    remove()
  }
}
