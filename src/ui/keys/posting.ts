import type { Binding } from "./binding.ts"

export const POSTING: Binding[] = [
  {
    keys: ["P"],
    screens: ["triage", "pause", "result"],
    help: "Preview what would be posted to the pull request",
    hint: { rank: 0, text: ({ run }) => (run.target.pull ? "post" : undefined) },
    act: ({ run, posting, scroll }) => {
      if (!run.target.pull) return "Only the review of a pull request can be posted: review-tui pr."
      if (posting === "sending") return "The review is being posted."
      return { set: { overlay: "post", posting: "idle", scroll: { ...scroll, overlay: 0 } } }
    },
  },
  {
    keys: ["y"],
    screens: ["post"],
    help: "Post what the preview shows",
    hint: { rank: 0, text: ({ posting }) => (posting === "previewed" ? "post it" : undefined) },
    act: ({ posting, scroll }) =>
      posting === "previewed"
        ? { set: { posting: "sending", scroll: { ...scroll, overlay: 0 } } }
        : "There is nothing to post now.",
  },
]
