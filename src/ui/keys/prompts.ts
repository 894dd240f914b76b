import { dollars } from "../../engine/base/money.ts"
import { count } from "../../engine/base/text/printable.ts"
import { continuation, refusalOf } from "../../engine/rules/interpret.ts"
import { outcomeOf } from "../../engine/rules/outcome.ts"
import type { Question } from "../../engine/schema/answer.ts"
import type { Edit } from "../../engine/schema/events.ts"
import { workflowOf } from "../../engine/state/select.ts"
import { bestRound } from "../../engine/state/trend.ts"
import { insert } from "../state/line-editor.ts"
import type { Screen, View } from "../state/view.ts"
import type { Binding, KeyAction } from "./binding.ts"
import { ADD_FINDING, FIX_MINORS } from "./triage.ts"

function on(screen: Screen, bindings: Binding[]): Binding[] {
  return bindings.map((binding) => ({ ...binding, screens: [screen] }))
}

function editsOf({ prompt }: View): Edit[] {
  return prompt?.kind === "approval" ? prompt.proposal.edits : []
}

function includedEdits(view: View): string[] {
  return editsOf(view).flatMap(({ id }) => (view.excludedEdits.includes(id) ? [] : [id]))
}

function questionOf({ prompt }: View): Question {
  return (prompt?.kind === "question" && prompt.questions[0]) || { question: "", options: [] }
}

/** Returns the hint for continuing. Continuing at the spend limit raises that limit, so the hint names the new one. */
function continueHint({ run, prompt }: View): string {
  if (prompt?.kind !== "pause" || prompt.reason !== "spend-limit") return "continue"
  return `continue up to ${dollars(continuation(run, prompt.reason).maxCost)}`
}

function editByHand(rank: number): Binding {
  return {
    keys: ["e"],
    help: "Edit by hand",
    hint: { rank, text: ({ run }) => (run.authoring ? undefined : "edit") },
    act: ({ run }) => (run.authoring ? `The ${run.authoring.role} has written nothing to edit.` : { effect: "edit" }),
  }
}

export const APPROVAL = on("approval", [
  {
    keys: ["y"],
    help: "Apply the ticked edits",
    hint: { rank: 0, text: (view) => `apply ${count(includedEdits(view).length, "edit")}` },
    act: (view) => {
      const edits = includedEdits(view)
      if (edits.length === 0) return "No edit is ticked. Tick one with space, or discard the fix with x."
      return { send: { type: "approve", edits } }
    },
  },
  {
    keys: ["space"],
    help: "Tick or untick an edit",
    hint: { rank: 1, text: "toggle" },
    act: (view) => {
      const { id = "" } = editsOf(view)[view.choice] ?? {}
      const others = view.excludedEdits.filter((other) => other !== id)
      return { set: { excludedEdits: view.excludedEdits.includes(id) ? others : [...others, id] } }
    },
  },
  {
    keys: ["e"],
    help: "Change the edit's new text before it is applied",
    hint: { rank: 2, text: "change" },
    act: (view) => {
      const edit = editsOf(view)[view.choice]
      return edit ? { set: { input: { purpose: "amend", edit, ...insert({ before: "", after: "" }, edit.new) } } } : {}
    },
  },
  {
    keys: ["n"],
    help: "Send the fix back with a note",
    hint: { rank: 1, text: "send back" },
    act: () => ({ set: { input: { purpose: "send-back", before: "", after: "" } } }),
  },
  {
    keys: ["x"],
    help: "Discard the fix and return to triage",
    hint: { rank: 2, text: "discard" },
    act: () => ({ send: { type: "cancel-fix" } }),
  },
])

export const QUESTION = on("question", [
  {
    keys: ["y"],
    help: "Give the selected answer",
    hint: { rank: 0, text: "answer" },
    act: (view) => {
      const { question, options } = questionOf(view)
      const answer = options[view.choice]
      return answer
        ? { send: { type: "reply", question, answer } }
        : "There is nothing to choose from: press n to write."
    },
  },
  {
    keys: [..."123456789"],
    shown: "1-9",
    help: "Select an answer",
    hint: { rank: 4, text: "select" },
    act: (view, key) =>
      Number(key) <= questionOf(view).options.length
        ? { set: { choice: Number(key) - 1 } }
        : `There is no answer ${key}.`,
  },
  {
    keys: ["n"],
    help: "Write your own answer",
    hint: { rank: 1, text: "write your own" },
    act: (view) => ({
      set: { input: { purpose: "reply", question: questionOf(view).question, before: "", after: "" } },
    }),
  },
  {
    keys: ["x"],
    help: "Call off the fix and return to triage",
    hint: { rank: 3, text: ({ run }) => (run.authoring ? undefined : "call off") },
    act: () => ({ send: { type: "cancel-fix" } }),
  },
])

export const PAUSE = on("pause", [
  { keys: ["c"], help: "Continue", hint: { rank: 0, text: continueHint }, act: () => ({ send: { type: "continue" } }) },
  editByHand(1),
  {
    keys: ["b"],
    help: "Go back to the best round's text",
    hint: {
      rank: 1,
      text: ({ run }) => (refusalOf(run, { type: "restore" }) ? undefined : `back to round ${bestRound(run)}`),
    },
    act: () => ({ send: { type: "restore" } }),
  },
  {
    keys: ["D"],
    help: "After a debate's NO-GO, draft the plan afresh",
    hint: { rank: 1, text: ({ run }) => (refusalOf(run, { type: "redraft" }) ? undefined : "draft afresh") },
    act: () => ({ send: { type: "redraft" } }),
  },
  { keys: ["x"], help: "End the run", hint: { rank: 1, text: "end" }, act: () => ({ send: { type: "end" } }) },
])

function permit(allowed: boolean): (view: View) => KeyAction {
  return ({ run }) => ({ send: { type: "permit", id: run.permits[0]?.id ?? "", allowed } })
}

export const PERMIT = on("permit", [
  { keys: ["y"], help: "Run it, this once", hint: { rank: 0, text: "run it" }, act: permit(true) },
  { keys: ["n"], help: "Refuse it", hint: { rank: 0, text: "refuse" }, act: permit(false) },
])

function awaitsSignOff({ run }: View): boolean {
  const { status } = outcomeOf(run)
  return !run.signedOff && (status === "conditional" || (status === "passed" && workflowOf(run).givesGo === true))
}

export const RESULT = on("result", [
  {
    keys: ["y"],
    help: "Sign off a conditional pass, or a debate's GO",
    hint: { rank: 0, text: (view) => (awaitsSignOff(view) ? "sign off" : undefined) },
    act: () => ({ send: { type: "sign-off" } }),
  },
  FIX_MINORS,
  ADD_FINDING,
  editByHand(4),
])
