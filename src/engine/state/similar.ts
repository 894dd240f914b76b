import type { Similar } from "../schema/findings.ts"
import type { Finding, Run } from "../schema/state.ts"

/** The earlier finding that a finding resembles, with the state that it is in now. */
export interface SimilarFinding extends Similar {
  state: Finding["decision"]["state"]
}

export function similarTo(run: Run, { similar }: Finding): SimilarFinding | null {
  if (!similar) return null
  if (similar.id === null) return { ...similar, state: "rejected" }
  const other = run.findings.find(({ id }) => id === similar.id)
  return other ? { id: other.id, title: other.lead.title, state: other.decision.state } : null
}

/** Names a similar finding in one line, or gives an empty string if there is none. */
export function describeSimilar(similar: SimilarFinding | null): string {
  if (!similar) return ""
  return `${similar.id === null ? "Rejected in an earlier run" : `${similar.id}, ${similar.state}`}: ${similar.title}`
}
