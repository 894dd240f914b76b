import { type Diagnosis, diagnose } from "../../config/diagnose.ts"
import type { Health } from "../../config/health.ts"
import { dollars } from "../../engine/base/money.ts"
import { faint, heading, paragraph, type ReportBlock, type Span } from "../../report/blocks.ts"
import type { Invocation } from "../commands.ts"
import { printResult } from "../print-report.ts"
import { storeOf } from "../store.ts"

export async function run(invocation: Invocation): Promise<number> {
  const { backend, model, effort } = invocation.flags
  const diagnosis = await diagnose(storeOf(invocation).root, invocation.env, { backend, model, effort })
  await printResult(diagnosis, () => blocks(diagnosis), invocation)
  return diagnosis.ready ? 0 : 1
}

function blocks({ ready, problems, notes, roles, backends, files, max_cost_usd, sandbox }: Diagnosis): ReportBlock[] {
  const verdict: Span = ready ? { text: "READY", tone: "good" } : { text: "NOT READY", tone: "bad" }
  const remarks = [...problems, ...notes].map((remark) => [remark])
  const rows = roles.map(({ role, backend, model, effort, billing }) => {
    return [role ?? (roles.length > 1 ? "others" : "all"), backend, model, effort ?? "default", billing]
  })
  const head = ["Role", "Back end", "Model", "Effort", "Billing"]
  const sandboxLine = sandbox.available
    ? "Agents test findings and fixes by running commands in a sandbox."
    : `Agents can only read, so nothing is run to test a finding or a fix. ${sandbox.remedy ?? ""}`
  return [
    paragraph(verdict),
    ...(remarks.length > 0 ? [{ kind: "list", items: remarks } satisfies ReportBlock] : []),
    ...(rows.length > 0 ? [heading("Models"), { kind: "table", head, rows } satisfies ReportBlock] : []),
    heading("Back ends"),
    { kind: "list", items: backends.map(healthLine) },
    heading("Sandbox"),
    { kind: "list", items: [[mark(sandbox.available), sandboxLine]] },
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

function healthLine({ name, ready, location, account, remedy }: Health): Span[] {
  return [mark(ready), { text: name, tone: "strong" }, `: ${[location, account, remedy].filter(Boolean).join(" · ")}`]
}

function mark(isGood: boolean): Span {
  return isGood ? { text: "✓ ", tone: "good" } : { text: "✗ ", tone: "warn" }
}
