import { join, resolve } from "node:path"
import { UserError } from "../../engine/base/errors.ts"
import { readTextFile } from "../../engine/base/text/file.ts"
import { resolvePlan } from "../../engine/plan/resolve.ts"
import type { PlanRef } from "../../engine/schema/target.ts"
import { makePrivateDir, type Store, writePrivateFile } from "../../engine/storage/store.ts"
import type { PlanInput } from "./event.ts"

export function isSameText(a: string, b: string): boolean {
  const plain = (text: string): string => text.replaceAll("\r\n", "\n").trim()
  return plain(a) === plain(b)
}

/**
 * Resolves the plan to review. The user approves the text in the event, so the plan's file is used only if it holds
 * that text. Otherwise the text is saved to a working file.
 */
export async function hookPlan(input: PlanInput, store: Store, cwd: string, id: string): Promise<PlanRef> {
  const { plan, planFilePath } = input
  const where = { cwd, root: store.root, spec: null }
  if (!plan?.trim()) {
    if (planFilePath) return resolvePlan(planFilePath, where)
    throw new UserError("The event holds no plan. Write the plan to its file, then call ExitPlanMode again.")
  }
  const saved = planFilePath && (await readTextFile(resolve(cwd, planFilePath), planFilePath).catch(() => undefined))
  if (saved && isSameText(saved.text, plan)) return resolvePlan(planFilePath, where)
  const working = join(makePrivateDir(join(store.dir, "piped")), `plan-${id}.md`)
  writePrivateFile(working, plan)
  return resolvePlan(working, where)
}
