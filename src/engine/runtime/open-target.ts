import type { Target, TargetRef } from "../schema/target.ts"

/** Opens a plan or a diff. Only the code for that kind of target is loaded, to keep the start quick. */
export async function openTarget(
  root: string,
  ref: TargetRef,
  hidden: readonly string[] = [],
  partBytes?: number,
): Promise<Target> {
  if (ref.pull) return (await import("./pull-target.ts")).pullTarget(root, ref, ref.pull, partBytes)
  if (ref.kind === "diff") return (await import("../diff/target.ts")).diffTarget(root, ref, hidden, partBytes)
  const { planTarget } = await import("../plan/target.ts")
  return planTarget(root, ref)
}
