import type { CheckFinding } from "../../../schema/findings.ts"
import { findingAt, replacements, type Spot } from "../finding.ts"

export function unknownTask(spot: Spot, written: string, near?: string): CheckFinding {
  const name = /^\d/.test(written) ? `Task ${written}` : written
  return findingAt("unknown-task", written, spot, {
    title: `${name} is not in the plan`,
    problem: `The plan refers to ${name}, but has no such task.${near ? ` The nearest id is ${near}.` : ""}`,
    fix: near ? `Name ${near} instead.` : "Name the task that is meant, or add the one that is missing.",
    repair: near ? replacements(spot, written, near) : [],
  })
}
