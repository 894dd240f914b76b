import { resolve } from "node:path"
import { UserError } from "../../engine/base/errors.ts"
import { resolvePlan } from "../../engine/plan/resolve.ts"
import { isSecret } from "../../engine/repo/secrets.ts"
import type { DiffRef, PlanRef } from "../../engine/schema/target.ts"
import { isPass } from "../conversation/rules.ts"
import type { RequestTarget, ReviewRequest } from "../conversation/schema.ts"
import type { RequestInput } from "./tools.ts"

interface Folders {
  cwd: string
  root: string
}

/** What a call is about. A resubmission that names nothing means what it named before. */
export async function requestTargetOf(
  input: RequestInput,
  where: Folders,
  earlier: ReviewRequest | undefined,
): Promise<RequestTarget> {
  if (input.type === "code_review") return codeTarget(input, where, earlier)
  const before = earlier?.target
  const path = input.plan_path || (before?.kind === "plan" ? resolve(where.root, before.path) : undefined)
  if (!path) throw new UserError(`${input.type} needs plan_path. Write the plan to a Markdown file, and pass its path.`)
  return { target: await planAt(path, where), range: null }
}

async function planAt(path: string, where: Folders): Promise<PlanRef> {
  if (isSecret(path))
    throw new UserError(`${path} may hold secrets, and is not sent to reviewers. Name the plan's file.`)
  return resolvePlan(path, { ...where, spec: null })
}

async function codeTarget(
  { ref, plan_path }: RequestInput,
  where: Folders,
  earlier: ReviewRequest | undefined,
): Promise<RequestTarget> {
  const { resolveDiff } = await import("../../engine/diff/resolve.ts")
  const before = earlier?.target.kind === "diff" ? earlier.target : undefined
  const range = ref?.trim() || (earlier?.range ?? null)
  const plan = plan_path ? (await planAt(plan_path, where)).path : before?.plan
  const now = await resolveDiff(where.root, { range, plan })
  const goesOn =
    before && range === earlier?.range && !isPass(earlier.result) && (await isStillThatWork(where.root, before, now))
  return { target: before && (goesOn || isSameWork(before, now)) ? before : now, range }
}

/** Committing a fix moves the tip, and the review goes on all the same. */
function isSameWork(a: DiffRef, b: DiffRef): boolean {
  return Bun.deepEquals([a.base, a.head, a.branch, a.plan], [b.base, b.head, b.branch, b.plan])
}

/** Work under review has been committed or reworded, which must not take it or its findings out of view. */
async function isStillThatWork(root: string, before: DiffRef, now: DiffRef): Promise<boolean> {
  if (before.plan !== now.plan) return false
  if (before.head !== null && now.head !== null) {
    const { queryGit } = await import("../../engine/repo/git.ts")
    const difference = await queryGit(root, ["diff-tree", "--name-only", before.head, now.head])
    return before.base === now.base && difference === ""
  }
  if (before.head !== null || now.head !== null) return false
  const wasUncommitted = before.base === before.tip || before.tip === null
  if (before.base !== now.base && !(wasUncommitted && now.base === now.tip)) return false
  const { isAncestor } = await import("../../engine/diff/repository.ts")
  return before.tip === null || isAncestor(root, before.tip, "HEAD")
}
