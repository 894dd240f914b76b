import { count } from "../../engine/base/text/printable.ts"
import { fixable } from "../../engine/rules/fix-steps.ts"
import { refusalOf } from "../../engine/rules/interpret.ts"
import { acceptedMinors } from "../../engine/rules/minor-fixes.ts"
import { activeFix, blockingFindings, isReviewed, lastRound, needsReview } from "../../engine/state/select.ts"
import { selectedRow } from "../state/rows.ts"
import { dueScreen, isPastTriage, type View } from "../state/view.ts"
import { copiedFinding } from "../text/copied.ts"
import { askAbout, keepAnswerAsNote } from "./ask.ts"
import type { Binding } from "./binding.ts"
import { decide, decideAll, onRow, undo, writeNote } from "./decide.ts"

/** Returns the footer hint that says what closing triage will do next. */
function closingHint(view: View): string {
  const { run } = view
  if (view.browsing) return `back to ${dueScreen(view)}`
  const round = lastRound(run)
  const toFix = round ? fixable(run, round).length : 0
  const toVerify = blockingFindings(run).filter((row) => row.decision.state === "open" && !row.verification).length
  if (run.target.pull || run.settings.readOnly?.kind === "unfixable")
    return toVerify > 0 && run.settings.hasModel ? `verify ${toVerify}` : "go on"
  const fix = run.settings.readOnly?.kind === "author-fixes" ? "send back" : "fix"
  if (toVerify > 0 && run.settings.hasModel) return `verify ${toVerify}, then ${fix}`
  if (fix === "send back" && blockingFindings(run).length > 0) return `send back ${blockingFindings(run).length}`
  if (toFix > 0) return `fix ${toFix}`
  if (round && run.settings.hasModel && isReviewed(run, round) && needsReview(run, round)) return "review again"
  const leavesSome = blockingFindings(run).length === 0 && run.findings.some((row) => row.decision.state === "accepted")
  return leavesSome ? "go on, minors unfixed" : "go on"
}

function keepAnswerHint(view: View): string | undefined {
  const row = selectedRow(view)
  return row && typeof keepAnswerAsNote(view, row) !== "string" ? "answer as note" : undefined
}

export const ADD_FINDING: Binding = {
  keys: ["+"],
  help: "Add a finding of your own",
  hint: { rank: 7, text: "add finding" },
  act: () => ({ set: { input: { purpose: "add", severity: "major", before: "", after: "" } } }),
}

export const FIX_MINORS: Binding = {
  keys: ["F"],
  help: "Fix the accepted minor findings although nothing blocks; one more review follows",
  hint: {
    rank: 1,
    text: ({ run }) =>
      refusalOf(run, { type: "fix-minors" }) ? undefined : `fix ${count(acceptedMinors(run).length, "minor")}`,
  },
  act: () => ({ send: { type: "fix-minors" }, set: { zoomed: false } }),
}

const BINDINGS: Binding[] = [
  { keys: ["a"], help: "Accept", hint: { rank: 1, text: "accept" }, act: decide("accepted") },
  { keys: ["r"], help: "Reject; later runs remember it", hint: { rank: 1, text: "reject" }, act: decide("rejected") },
  {
    keys: ["v"],
    help: "Send to the verifier",
    hint: { rank: 1, text: "verify" },
    act: decide("verifying"),
  },
  { keys: ["s"], help: "Skip a finding that does not block", hint: { rank: 8, text: "skip" }, act: decide("skipped") },
  {
    keys: ["A"],
    help: "Accept all undecided findings in the table",
    act: decideAll("accepted"),
  },
  {
    keys: ["V"],
    help: "Verify all undecided findings in the table",
    act: decideAll("verifying"),
  },
  { keys: ["d"], help: "Done by hand; the next review judges it", act: decide("fixed") },
  {
    keys: ["u"],
    help: "Undo your last decision",
    hint: { rank: 7, text: "undo" },
    act: undo,
  },
  {
    keys: ["n"],
    help: "Note for the fixer, or reason for a rejection",
    hint: { rank: 5, text: ({ justDecided }) => (justDecided ? `note on ${justDecided}` : "note") },
    act: writeNote,
  },
  {
    keys: ["w"],
    help: "Ask about the finding; again for a follow-up",
    hint: { rank: 3, text: "ask" },
    act: onRow(({ id }, view) => askAbout(view, { finding: id })),
  },
  {
    keys: ["W"],
    help: "Make the last answer a note for the fixer",
    hint: { rank: 3, text: keepAnswerHint },
    act: onRow((row, view) => keepAnswerAsNote(view, row)),
  },
  {
    keys: ["y"],
    help: "Copy the finding",
    hint: { rank: 9, text: "copy" },
    act: onRow((row) => ({ copy: copiedFinding(row), set: { confirmation: `Copied ${row.id}` } })),
  },
  {
    keys: ["o"],
    help: "Unfold or fold long scripts and their output",
    act: ({ unfolded }) => ({
      set: { unfolded: !unfolded, confirmation: `Scripts are ${unfolded ? "folded" : "shown whole"}` },
    }),
  },
  ADD_FINDING,
  {
    keys: ["S"],
    help: "Split a wrong merge",
    act: onRow(({ id }) => ({ send: { type: "split", id }, set: { confirmation: `Split ${id}` } })),
  },
  {
    keys: ["e"],
    help: "Open your editor at the line",
    hint: { rank: 6, text: "edit" },
    act: () => ({ effect: "edit" }),
  },
  {
    keys: ["R"],
    screens: ["triage", "making"],
    help: "Retry the agents that failed",
    hint: { rank: 0, text: ({ prompt }) => (prompt?.kind === "failed" ? "retry" : undefined) },
    act: () => ({ send: { type: "retry" } }),
  },
  {
    keys: ["f"],
    help: "Close triage: fix what is accepted, or go on",
    hint: {
      rank: 0,
      text: (view) => ((activeFix(view.run) || isPastTriage(view)) && !view.browsing ? undefined : closingHint(view)),
    },
    act: (view) =>
      view.browsing ? { set: { browsing: false } } : { send: { type: "close-triage" }, set: { zoomed: false } },
  },
  FIX_MINORS,
  {
    keys: ["x"],
    help: "Call off the fix that is under way",
    hint: { rank: 0, text: ({ run, browsing }) => (activeFix(run) && !browsing ? "stop fixing" : undefined) },
    act: () => ({ send: { type: "cancel-fix" } }),
  },
]

export const TRIAGE = BINDINGS.map((binding): Binding => ({ screens: ["triage"], ...binding }))
