import { expect, test } from "bun:test"
import { existsSync } from "node:fs"
import { planTarget } from "../../src/engine/plan/target.ts"
import type { CheckFinding } from "../../src/engine/schema/findings.ts"
import { reportOfCheck } from "../../src/report/of-check.ts"
import { terminalBlocks } from "../../src/report/sections.ts"
import { renderText } from "../../src/report/text.ts"
import { PROJECT } from "../support/cli.ts"
import { answer } from "../support/model-server.ts"
import { makeRepo } from "../support/repo.ts"
import { openTerminal } from "../support/terminal.ts"
import { OVERWRITE, story } from "./story.ts"

const MISSING: CheckFinding = {
  rule: "missing-path",
  subject: "src/backups.ts",
  severity: "major",
  title: "src/backups.ts does not exist",
  problem: "The task modifies a file that is not there.",
  fix: "Name src/backup.ts.",
  path: "plan.md",
  line: 4,
  quote: "src/backups.ts",
  repair: [],
}

function reportOn(root: string, found: CheckFinding) {
  const ref = { kind: "plan", path: "plan.md", spec: null } as const
  return reportOfCheck(ref, { ...planTarget(root, ref), check: async () => [found] })
}

test("check calls no model and stores no run", async () => {
  await using app = await story()
  expect(await app.json(["check", "plan.md"])).toMatchObject({ code: 0, status: "clean", run: null, findings: [] })
  expect([app.model.calls, existsSync(`${app.repo.env.XDG_STATE_HOME}`)]).toEqual([[], false])
})

test("check reports in the shape of a review", async () => {
  await using app = await story({ adversarial: [answer(OVERWRITE)] })
  const checked = await reportOn(app.repo.root, MISSING)
  const { code: _, ...reviewed } = await app.json(["plan.md"])
  expect(checked).toMatchObject({ status: "blocked", findings: [{ rule: MISSING.rule, subject: MISSING.subject }] })
  expect(Object.keys(checked)).toEqual(Object.keys(reviewed))
  expect(Object.keys(checked.findings[0] ?? {})).toEqual(Object.keys(reviewed.findings[0]))
  expect(renderText(terminalBlocks(checked), { colour: false, width: undefined })).toContain("F1 MAJOR plan.md:4")
})

test("a minor finding leaves a check clean", async () => {
  await using app = await story()
  const checked = await reportOn(app.repo.root, { ...MISSING, severity: "minor" })
  expect(checked).toMatchObject({ status: "clean", rounds: [{ major: 0, minor: 1 }] })
})

test("with no model, the example finds its slips, repairs them and checks again", async () => {
  await using repo = await makeRepo({}, { git: false })
  await using app = openTerminal([process.execPath, "scripts/example.ts"], {
    cwd: PROJECT,
    env: { ...repo.env, TMPDIR: repo.root },
  })
  await app.see("src/route.ts does not exist", "There is no script named smoek")
  app.press("f")
  await app.see("+ Modify `src/routes.ts`", "+ `npm run smoke`")
  app.press("y")
  await app.see("round 2/", "found nothing blocking")
  app.press("q")
  expect(await app.exitCode()).toBe(0)
})
