/** The driver's work is loaded when it first comes due, so that it does not delay the first frame. */

export const doChore: typeof import("./chores/index.ts").doChore = async (...given) =>
  (await import("./chores/index.ts")).doChore(...given)

export const callAgent: typeof import("../agents/calls.ts").callAgent = async (...given) =>
  (await import("../agents/calls.ts")).callAgent(...given)
