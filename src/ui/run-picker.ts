import { count } from "../engine/base/text/printable.ts"
import { targetTitle } from "../engine/schema/target.ts"
import type { ListedRun } from "../engine/storage/summary.ts"
import { type Choice, pick } from "./picker.tsx"

/** Lets the user choose a stored run. Returns its id, or undefined if the user leaves without choosing. */
export function pickRun(runs: readonly ListedRun[]): Promise<string | undefined> {
  return pick({ noun: "run", verb: "view", filterHint: "a plan, a status or an id", choices: runs.map(choiceOf) })
}

function choiceOf(listed: ListedRun): Choice {
  if ("damage" in listed) return { value: listed.id, title: "A damaged run", detail: listed.id }
  const { id, status, rounds, target, startedAt } = listed
  const detail = [id, status, count(rounds, "round")].join(" · ")
  return { value: id, title: targetTitle(target), detail, time: startedAt }
}
