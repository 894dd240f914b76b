import { count } from "../base/text/printable.ts"
import type { Depth, Document } from "../schema/target.ts"
import { regulatedDomain } from "./domain.ts"
import { outlineOf } from "./outline.ts"

export function depthOf(documents: Document[]): { depth: Depth; reason: string } {
  const outline = outlineOf(documents)
  const phases = outline.phases.length
  const tasks = outline.tasks.length
  const size = phases > 0 ? `${count(phases, "phase")}, ${count(tasks, "task")}` : count(tasks, "task")
  const domain = regulatedDomain(documents)
  if (domain) return { depth: "deep", reason: `regulated domain (${domain}), ${size}` }
  if (phases >= 5 || tasks >= 10) return { depth: "deep", reason: size }
  return { depth: phases >= 3 || tasks >= 5 ? "standard" : "light", reason: size }
}
