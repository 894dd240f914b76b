// Loads the code for effects and calls on first use, so that it does not delay the first frame.

export const runEffect: typeof import("./effects/index.ts").runEffect = async (...given) =>
  (await import("./effects/index.ts")).runEffect(...given)

export const callAgent: typeof import("../agents/calls.ts").callAgent = async (...given) =>
  (await import("../agents/calls.ts")).callAgent(...given)
