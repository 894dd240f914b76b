import { onlySlipFor } from "../../../base/text/edit-distance.ts"
import type { CheckFinding } from "../../../schema/findings.ts"
import type { Document } from "../../../schema/target.ts"
import type { Todo } from "../../entries.ts"
import type { Link } from "./order.ts"
import { unknownTask } from "./unknown.ts"

const MOST_SEARCHES = 50

/** The `dependencies` of the todos in a plan's front matter. */
export function todoLinks(document: Document, todos: Todo[]): { links: Link[]; findings: CheckFinding[] } {
  const lines = todos.length > 0 ? document.text.split("\n") : []
  const parts = new Map(todos.map((todo) => [todo.id, { ...todo, path: document.path }]))
  const links: Link[] = []
  const findings = new Map<string, CheckFinding>()
  for (const from of parts.values()) {
    const own = lines.slice(from.line - 1, from.endLine)
    for (const id of from.dependencies) {
      const spot = {
        document,
        line:
          from.line +
          Math.max(
            0,
            own.findLastIndex((line) => line.includes(id)),
          ),
      }
      const to = parts.get(id)
      if (to) links.push({ from, to, ...spot })
      else if (!findings.has(id)) {
        const near = findings.size < MOST_SEARCHES && id.length < 100 ? onlySlipFor(id, parts.keys()) : undefined
        findings.set(id, unknownTask(spot, id, near === from.id ? undefined : near))
      }
    }
  }
  return { links, findings: [...findings.values()] }
}
