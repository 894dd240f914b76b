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

/** Resolves the plan or diff that a tool call names. A resubmission that names none keeps the earlier one. */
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

/** Whether two diffs are the same work. The tip is not compared, because committing a fix moves it. */
function isSameWork(a: DiffRef, b: DiffRef): boolean {
  return Bun.deepEquals([a.base, a.head, a.branch, a.plan], [b.base, b.head, b.branch, b.plan])
}

/**
 * Whether `now` is the work under review after a commit or a reworded commit message. The review then keeps its old
 * range, so that neither the work nor its findings drop out of view.
 */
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
