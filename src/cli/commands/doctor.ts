import { PROVIDERS } from "../../backends/providers.ts"
import { type Diagnosis, diagnose } from "../../config/diagnose.ts"
import type { Health } from "../../config/health.ts"
import type { Probe } from "../../config/probe.ts"
import { dollars } from "../../engine/base/money.ts"
import { faint, heading, type ReportBlock, type Span, textBlock } from "../../report/blocks.ts"
import type { Invocation } from "../commands.ts"
import { findInForce, type InForce } from "../in-force.ts"
import { printResult } from "../print-report.ts"
import { storeOf } from "../store.ts"

export async function run(invocation: Invocation): Promise<number> {
  const { backend, model, effort, probe } = invocation.flags
  const { root } = storeOf(invocation)
  const { env } = invocation
  const diagnosis = await diagnose(root, env, { backend, model, effort, probe }, (examined) =>
    findInForce(root, env, examined),
  )
  await printResult(diagnosis, () => blocks(diagnosis), invocation)
  return diagnosis.ready ? 0 : 1
}

function verdictOf({ ready, probes }: Diagnosis): Span[] {
  if (!ready) return [{ text: "NOT READY", tone: "bad" }]
  if (probes.length > 0) return [{ text: "READY", tone: "good" }]
  return [
    { text: "SET UP", tone: "strong" },
    ", but not tried. To send each model one tiny request: review-tui doctor --probe",
  ]
}

function blocks(diagnosis: Diagnosis & InForce): ReportBlock[] {
  const { problems, notes, roles, fallback, probes, backends, files, max_cost_usd, sandbox } = diagnosis
  const others = [...PROVIDERS.keys()].filter((name) => !backends.some((backend) => backend.name === name))
  const remarks = [...problems, ...notes].map((remark) => [remark])
  const rows = roles.map(({ role, backend, model, effort, billing }) => {
    return [role ?? (roles.length > 1 ? "others" : "all"), backend, model, effort ?? "default", billing]
  })
  const head = ["Role", "Back end", "Model", "Effort", "Billing"]
  const sandboxLine = sandbox.available
    ? "Agents test findings and fixes by running commands in a sandbox."
    : `Agents can only read, so nothing is run to test a finding or a fix. ${sandbox.remedy ?? ""}`
  return [
    textBlock(...verdictOf(diagnosis)),
    ...(remarks.length > 0 ? [{ kind: "list", items: remarks } satisfies ReportBlock] : []),
    ...(rows.length > 0 ? [heading("Models"), { kind: "table", head, rows } satisfies ReportBlock] : []),
    ...(fallback ? [textBlock(`At a usage limit or an outage, ${fallback.backend} takes over.`)] : []),
    ...(probes.length > 0
      ? [heading("Tried"), { kind: "list", items: probes.map(probeLine) } satisfies ReportBlock]
      : []),
    heading("Back ends"),
    { kind: "list", items: backends.map(healthLine) },
    ...(others.length > 0 ? [textBlock(faint(`--backend also takes ${others.join(", ")}.`))] : []),
    heading("Sandbox"),
    { kind: "list", items: [[mark(sandbox.available), sandboxLine]] },
    heading("In this repository"),
    { kind: "list", items: inForceLines(diagnosis).map((line) => [line]) },
    heading("Configuration"),
    {
      kind: "list",
      items: [
        ...files.map(({ path, exists }) => [path, faint(exists ? "" : " (no such file)")]),
        [`A run may spend ${dollars(max_cost_usd ?? null)}`],
      ],
    },
  ]
}

function inForceLines({ rules, reviewers, globs, hooks }: InForce): string[] {
  const listed = (names: readonly string[] | null, otherwise: string): string => names?.join(", ") || otherwise
  const paths = new Map(Object.entries(reviewers.paths))
  const custom = reviewers.custom.map((name) =>
    paths.has(name) ? `${name} (for ${paths.get(name)?.join(", ")})` : name,
  )
  const starters = hooks.map(
    ({ tool, kind, scope, path }) =>
      `${tool} has our ${kind === "hook" ? "plan hook" : "MCP server"} in ${scope === "user" ? "every" : "this"} repository: ${path}`,
  )
  return [
    `Rules: ${listed(rules, "none. Reviewers would read AGENTS.md, CLAUDE.md and .review-tui/rules.md")}`,
    `Reviewers of plans: ${listed(reviewers.plan, `those of the ${reviewers.workflow} workflow`)}`,
    `Reviewers of code: ${listed(reviewers.diff, "the built-in ones")}`,
    `Your own reviewers: ${listed(custom, "none")}`,
    ...(globs.include.length > 0 ? [`Code reviews read only: ${globs.include.join(", ")}`] : []),
    ...(globs.exclude.length > 0 ? [`Code reviews leave out: ${globs.exclude.join(", ")}`] : []),
    ...(starters.length > 0 ? starters : ["No coding agent is connected. To connect one: review-tui setup claude"]),
  ]
}

function probeLine({ backend, model, ok, seconds }: Probe): Span[] {
  return [mark(ok), { text: backend, tone: "strong" }, `: ${model} ${ok ? `answered in ${seconds} s` : "failed"}`]
}

function healthLine({ name, ready, location, account, remedy }: Health): Span[] {
  return [mark(ready), { text: name, tone: "strong" }, `: ${[location, account, remedy].filter(Boolean).join(" · ")}`]
}

function mark(isGood: boolean): Span {
  return isGood ? { text: "✓ ", tone: "good" } : { text: "✗ ", tone: "warn" }
}
