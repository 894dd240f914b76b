import type { Usage } from "../../../src/engine/schema/answer.ts"
import type { Activity, AgentCall, Backend, CallHooks } from "../../../src/engine/schema/backend.ts"
import { finding } from "../../support/model-script.ts"

/** Makes calls as the engine would, and keeps all that the back end reports. */
export function caller(backend: Backend, root: string) {
  const activity: Activity[] = []
  const usage: Usage[] = []
  const caveats: string[] = []
  function run({ role = "skeptic", ...call }: Partial<AgentCall> = {}, hooks: Partial<CallHooks> = {}) {
    const prompt = { system: "Be exact.", shared: ["Conventions.", "The plan."], instructions: `Role: ${role}\nGo.` }
    return backend.run(
      { key: role, role, produces: "findings", root, hidden: [], ...prompt, ...call },
      {
        signal: new AbortController().signal,
        onActivity: (event) => activity.push(event),
        onUsage: (billed) => usage.push(billed),
        onCaveat: (caveat) => caveats.push(caveat),
        budget: () => 10,
        ...hooks,
      },
    )
  }
  const lines = () => activity.flatMap((event) => ("line" in event ? [event.line] : []))
  return { backend, run, activity, lines, usage, caveats }
}

export const claim = (title: string, more: Record<string, unknown> = {}) =>
  finding({ title, assumes: [], reproduction: null, preexisting: false, ...more }).input
export const review = (...findings: unknown[]) => ({ findings, summary: "Done." })

export const confirmed = (evidence: unknown[]) => ({
  verdict: "confirmed",
  reason: "So.",
  evidence,
  assumes: [],
  reproduction: null,
  severity: null,
  summary: "",
})

export async function until(isTrue: () => unknown): Promise<void> {
  while (!(await isTrue())) await Bun.sleep(10)
}

/** A process that has ended but has not been reaped counts as gone. */
export function isAlive(pid: number): boolean {
  return /^[^Z]/.test(
    Bun.spawnSync(["ps", "-o", "stat=", "-p", String(pid)])
      .stdout.toString()
      .trim(),
  )
}
