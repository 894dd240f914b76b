import { onlyTypoMatch } from "../../../base/text/edit-distance.ts"
import type { CheckFinding } from "../../../schema/findings.ts"
import type { Document } from "../../../schema/target.ts"
import { parseBlocks } from "../../blocks.ts"
import { type Todo, todosOf } from "../../entries.ts"
import type { Part } from "../../outline.ts"
import { type CheckResults, distinct, findingAt, hintAt, type Location, replacements } from "../finding.ts"
import { passagesOf } from "../passages.ts"
import { cyclesOf, type Edge } from "./cycles.ts"
import { statementsIn, type TaskStatement } from "./statements.ts"
import { TaskIndex } from "./task-index.ts"

/** An edge of the task graph: `from` depends on `to`, as stated at this line of the plan. */
type Dependency = Edge<Part> & Location

const MOST_PAIRS = 2000
const LONGEST_SHOWN = 8

/** Reports dependency cycles, and references to tasks that the plan does not have. */
export function taskOrder(documents: Document[]): CheckResults {
  const taskIndex = new TaskIndex(documents)
  const statements = documents.flatMap((document) => statementsIn(passagesOf(document)))
  const todos = documents.map((document) => todoLinks(document, todosOf(parseBlocks(document.text))))
  const linksOf = (relation: TaskStatement["relation"]): Dependency[] =>
    statements.filter((statement) => statement.relation === relation).flatMap((one) => linksIn(one, taskIndex))
  const isForward = ({ from, to }: Dependency): boolean => taskIndex.positionOf(from) < taskIndex.positionOf(to)
  // An arrow usually means "comes before", but in some plans "depends on". The order of the tasks shows which.
  const arrows = linksOf("arrow")
  const meansBefore = arrows.filter(isForward).length * 2 >= arrows.length
  const links = [
    ...linksOf("needs"),
    ...linksOf("blocks").map(reversed),
    ...(meansBefore ? arrows.map(reversed) : arrows),
  ]

  const name = (part: Part): string => {
    if (/^\d/.test(part.id) || taskIndex.phases[taskIndex.positionOf(part)] === part)
      return `${taskIndex.isTask(part) ? "Task" : "Phase"} ${part.id}`
    return part.id || part.title.slice(0, 40)
  }
  const cycles = [
    ...cyclesOf<Part, Dependency>(links).flatMap((cycle) => cycleFinding(cycle, name)),
    ...todos
      .flatMap((todo) => cyclesOf<Part, Dependency>(todo.links))
      .flatMap((cycle) => cycleFinding(cycle, ({ id }) => id)),
  ]
  const unknown = statements.flatMap((statement) =>
    [...statement.subjects, ...statement.objects].flatMap((reference) =>
      taskIndex.unknownIn(reference).map((id) => {
        const isPassing = statement.relation === "points" || statement.relation === "loosely"
        // A "step 2" mentioned in passing may refer to a nearby list rather than to a task.
        const isDoubtful =
          statement.relation === "names" || (isPassing && (reference.kind === "step" || !taskIndex.partAt(statement)))
        const written = id === reference.id ? reference.written : id
        return { statement, id, written, isSure: !isDoubtful }
      }),
    ),
  )
  const sure = distinct(
    unknown.filter(({ isSure }) => isSure),
    ({ id }) => id,
  )
  const reported = new Set(sure.map(({ id }) => id))
  const doubtful = distinct(
    unknown.filter(({ id, written }) => !reported.has(id) && !/^step/i.test(written)),
    ({ id }) => id,
  )
  return {
    findings: [
      ...cycles,
      ...sure.map(({ statement, written }) => unknownTask(statement, written)),
      ...todos.flatMap(({ findings }) => findings),
    ],
    hints: [
      ...doubtful.map(({ statement, written }) => hintAt(statement, `${written} is not a task of this plan.`)),
      ...(cycles.length > 0 ? [] : links.filter(isForward))
        .slice(0, 20)
        .map((link) => hintAt(link, `${name(link.from)} needs ${name(link.to)}, which comes later.`)),
    ],
  }
}

function linksIn(statement: TaskStatement, taskIndex: TaskIndex): Dependency[] {
  const { subjects, objects, document, line } = statement
  const here = taskIndex.partAt(statement)
  const froms = subjects.length > 0 ? subjects.flatMap((one) => taskIndex.partsOf(one)) : here ? [here] : []
  const tos = objects.flatMap((one) => taskIndex.partsOf(one))
  // When a task depends on a range or group that includes itself, only the other members are meant.
  const isSelfMeant = statement.relation !== "arrow" && froms.length === 1 && tos.length <= objects.length
  if (froms.length * tos.length > MOST_PAIRS) return []
  return froms.flatMap((from) =>
    tos
      .filter((to) => taskIndex.isTask(from) === taskIndex.isTask(to) && (from !== to || isSelfMeant))
      .map((to) => ({ from, to, document, line })),
  )
}

function reversed(link: Dependency): Dependency {
  return { ...link, from: link.to, to: link.from }
}

function cycleFinding(cycle: Dependency[], name: (part: Part) => string): CheckFinding[] {
  const [first] = cycle
  if (!first) return []
  const shown = cycle.slice(0, LONGEST_SHOWN)
  const ring = [...shown.map(({ from }) => name(from)), ...(cycle.length > shown.length ? ["…"] : []), name(first.from)]
  const steps = shown.map(({ from, to, line }) => `${name(from)} needs ${name(to)} (line ${line}).`)
  return [
    findingAt("dependency-cycle", ring.join(" → "), first, {
      title: cycle.length === 1 ? `${name(first.from)} depends on itself` : `Dependency cycle: ${ring.join(" → ")}`,
      problem: `${steps.join(" ")} No order of work satisfies this.`,
      fix: "Drop the dependency that is not real, or move the shared work into a task of its own.",
    }),
  ]
}

const MOST_SEARCHES = 50

/** Reads the dependencies between the todos in a plan's front matter, and reports those on unknown ids. */
function todoLinks(document: Document, todos: Todo[]): { links: Dependency[]; findings: CheckFinding[] } {
  const lines = todos.length > 0 ? document.text.split("\n") : []
  const parts = new Map(todos.map((todo) => [todo.id, { ...todo, path: document.path }]))
  const links: Dependency[] = []
  const findings = new Map<string, CheckFinding>()
  for (const from of parts.values()) {
    const own = lines.slice(from.line - 1, from.endLine)
    for (const id of from.dependencies) {
      const offset = own.findLastIndex((line) => line.includes(id))
      const location = { document, line: from.line + Math.max(0, offset) }
      const to = parts.get(id)
      if (to) links.push({ from, to, ...location })
      else if (!findings.has(id)) {
        const near = findings.size < MOST_SEARCHES && id.length < 100 ? onlyTypoMatch(id, parts.keys()) : undefined
        findings.set(id, unknownTask(location, id, near === from.id ? undefined : near))
      }
    }
  }
  return { links, findings: [...findings.values()] }
}

function unknownTask(location: Location, written: string, near?: string): CheckFinding {
  const name = /^\d/.test(written) ? `Task ${written}` : written
  return findingAt("unknown-task", written, location, {
    title: `${name} is not in the plan`,
    problem: `The plan refers to ${name}, but has no such task.${near ? ` The nearest id is ${near}.` : ""}`,
    fix: near ? `Name ${near} instead.` : "Name the task that is meant, or add the one that is missing.",
    repair: near ? replacements(location, written, near) : [],
  })
}
