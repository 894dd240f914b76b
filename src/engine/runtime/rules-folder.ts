import type { TargetRef } from "../schema/target.ts"

/**
 * Gives the folder whose conventions, reviewers and configuration apply to a target. For a pull request it is a
 * temporary checkout of the base, so that the pull request cannot change the rules of its own review.
 */
export async function rulesFolder(root: string, { pull }: Pick<TargetRef, "pull">): Promise<string> {
  if (!pull) return root
  const { temporaryCheckout } = await import("../diff/checkout.ts")
  return (await temporaryCheckout(root, pull.base, "")).folder
}
