import type { Activity } from "../engine/schema/backend.ts"

/** The line that an agent's pane shows for a finding. */
export function findingActivity({ severity, title }: { severity: string; title: string }): Activity {
  return { kind: "found", line: `found ${severity.toUpperCase()} ${title}` }
}

/** The line that an agent's pane shows for a proposed edit. */
export function editActivity({ path, finding }: { path: string; finding: string }): Activity {
  return { kind: "tool", line: `edit ${path} ${finding}`.trim() }
}
