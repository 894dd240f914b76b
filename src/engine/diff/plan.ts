import type { Diff } from "../schema/diff.ts"
import type { Document } from "../schema/target.ts"

/** The plan that a change is held against, and its tasks. */
export async function planAt(
  root: string,
  path: string | null,
  pinned?: Document[],
): Promise<Pick<Diff, "plan" | "tasks">> {
  if (path === null) return { plan: [], tasks: [] }
  const [{ readPlan }, { outlineOf }] = await Promise.all([import("../plan/read.ts"), import("../plan/outline.ts")])
  const documents = pinned ?? (await readPlan(root, { kind: "plan", path, spec: null })).documents
  const { tasks } = outlineOf(documents)
  const hasIds = new Set(tasks.map(({ id }) => id).filter(Boolean)).size === tasks.length
  return {
    plan: documents,
    tasks: tasks.map(({ id, title, path, line }, at) => ({ id: hasIds ? id : `${at + 1}`, title, path, line })),
  }
}
