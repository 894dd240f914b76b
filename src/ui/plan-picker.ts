import { homedir } from "node:os"
import { pick } from "./picker.tsx"

/** Lets the user choose a plan. Returns its path, or undefined if the user leaves without choosing. */
export function pickPlan(
  plans: readonly { path: string; title: string; modified: number }[],
  root: string,
): Promise<string | undefined> {
  const choices = plans.map(({ path, title, modified }) => {
    const shortPath = path.replace(`${root}/`, "").replace(`${homedir()}/`, "~/")
    return { value: path, title, detail: shortPath, time: modified }
  })
  return pick({ noun: "plan", verb: "review", filterHint: "a title or a path", choices })
}
