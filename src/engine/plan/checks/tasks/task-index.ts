import type { Document } from "../../../schema/target.ts"
import { parseBlocks } from "../../blocks.ts"
import { entriesOf } from "../../entries.ts"
import { outlineOf, type Part } from "../../outline.ts"
import type { Location } from "../finding.ts"
import { append } from "../tree.ts"
import { type Reference, taskKey } from "./references.ts"

const LONGEST_RANGE = 200

/** An index of the plan's tasks and phases, by id and by line. */
export class TaskIndex {
  readonly tasks: Part[]
  readonly phases: Part[]
  private readonly byKey = new Map<string, Part[]>()
  private readonly byLine = new Map<number, Part>()
  private readonly positions = new Map<Part, number>()
  private readonly numbered = new Set<string>()
  private readonly hasSteps: boolean

  constructor(documents: Document[]) {
    ;({ tasks: this.tasks, phases: this.phases } = outlineOf(documents))
    for (const [kind, parts] of [
      ["phase", this.phases],
      ["task", this.tasks],
    ] as const) {
      for (const [position, part] of parts.entries()) {
        this.positions.set(part, position)
        for (let line = part.line; line <= part.endLine; line++) this.byLine.set(line, part)
        append(this.byKey, `${kind} ${taskKey(part.id)}`, part)
        // "Task 2" also means 2.1 and 2.2 together.
        if (part.id.includes(".")) append(this.byKey, `${kind} ${taskKey(part.id).replace(/\.\w+$/, "")}`, part)
      }
    }
    const entries = documents.flatMap(({ text }) => entriesOf(parseBlocks(text)))
    for (const { label, id, block } of entries)
      if (label === "task" && block.kind !== "row") this.numbered.add(taskKey(id))
    this.hasSteps = !entries.some(({ label, line }) => label === "task" && line === this.tasks[0]?.line)
  }

  /** The task, or else the phase, that a line belongs to. */
  partAt({ document, line }: Location): Part | undefined {
    const part = this.byLine.get(line)
    return part?.path === document.path ? part : undefined
  }

  positionOf(part: Part): number {
    return this.positions.get(part) ?? 0
  }

  isTask(part: Part): boolean {
    return this.tasks[this.positionOf(part)] === part
  }

  /** Finds the tasks or phases that a reference means. It finds none if the id is unknown or the plan uses it twice. */
  partsOf({ kind, id, lastId }: Reference): Part[] {
    const first = this.named(kind, id)
    const last = lastId === undefined ? undefined : this.named(kind, lastId).at(-1)
    if (new Set(first.map((part) => part.id)).size < first.length) return []
    if (!first[0] || !last) return first
    const from = this.positionOf(first[0])
    return (kind === "phase" ? this.phases : this.tasks).slice(
      from,
      Math.min(this.positionOf(last) + 1, from + LONGEST_RANGE),
    )
  }

  /** Lists the ids in a reference that no task has. It lists none if the plan numbers its tasks in another style. */
  unknownIn({ kind, id, lastId }: Reference): string[] {
    const own = this.tasks[0]?.id ?? ""
    const letter = (text: string): string => /^[a-z]*/i.exec(text)?.[0].toLowerCase() ?? ""
    const isComparable = /^(?:[TU]|TASK)?-?\d/.test(own) && (letter(id) === "" || letter(id) === letter(own))
    if (kind === "phase" || !isComparable || (kind === "step" && !this.hasSteps)) return []
    return [id, ...(lastId === undefined ? [] : [lastId])].filter((one) => {
      // "Task 3.2" and "Task 3b" may be steps of Task 3.
      const spellings = [one, one.replace(/[a-z]$/, ""), ...(own.includes(".") ? [] : [one.replace(/\..*/, "")])]
      return !spellings.some(
        (spelling) => this.named(kind, spelling).length > 0 || this.numbered.has(taskKey(spelling)),
      )
    })
  }

  private named(kind: Reference["kind"], id: string): Part[] {
    if (kind === "step" && !this.hasSteps) return []
    return this.byKey.get(`${kind === "phase" ? kind : "task"} ${taskKey(id)}`) ?? []
  }
}
