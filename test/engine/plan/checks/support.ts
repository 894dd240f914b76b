import { checkPlan } from "../../../../src/engine/plan/checks/index.ts"
import { applySplices } from "../../../../src/engine/repo/splices.ts"

export async function check(root: string, text: string, spec?: string, path = "plan.md") {
  const { findings, hints } = await checkPlan(root, [{ path, text }], spec ? [{ path: "spec.md", text: spec }] : [])
  return {
    findings,
    hints: hints.map((hint) => hint.text),
    found: findings.map(({ rule, subject }) => `${rule} ${subject}`),
    subjects: findings.map(({ subject }) => subject),
    repaired: applySplices(
      text,
      findings.flatMap(({ repair }) => repair),
    ),
  }
}
