import type { CheckFinding } from "../../../schema/findings.ts"
import type { Document } from "../../../schema/target.ts"
import { parseBlocks } from "../../blocks.ts"
import { todosOf } from "../../entries.ts"
import type { Part } from "../../outline.ts"
import { distinct, findingAt, hintAt, type Results, type Spot } from "../finding.ts"
import { passagesOf } from "../passages.ts"
import { Catalogue } from "./catalogue.ts"
import { cyclesOf, type Edge } from "./cycles.ts"
import { type Statement, statementsIn } from "./statements.ts"
import { todoLinks } from "./todos.ts"
import { unknownTask } from "./unknown.ts"

/** `from` needs `to`. */
export type Link = Edge<Part> & Spot

const MOST_PAIRS = 2000
const LONGEST_SHOWN = 8

/** Dependency cycles, and references to tasks that the plan does not have. */
export function taskOrder(documents: Document[]): Results {
  const catalogue = new Catalogue(documents)
  const statements = documents.flatMap((document) => statementsIn(passagesOf(document)))
  const todos = documents.map((document) => todoLinks(document, todosOf(parseBlocks(document.text))))
  const linksOf = (relation: Statement["relation"]): Link[] =>
    statements.filter((statement) => statement.relation === relation).flatMap((one) => linksIn(one, catalogue))
  const isForward = ({ from, to }: Link): boolean => catalogue.positionOf(from) < catalogue.positionOf(to)
  // Most arrows mean "comes before", but some plans draw them to what is needed. The plan's own order tells which.
  const arrows = linksOf("arrow")
  const meansBefore = arrows.filter(isForward).length * 2 >= arrows.length
  const links = [
    ...linksOf("needs"),
    ...linksOf("blocks").map(reversed),
    ...(meansBefore ? arrows.map(reversed) : arrows),
  ]

  const name = (part: Part): string => {
    if (/^\d/.test(part.id) || catalogue.phases[catalogue.positionOf(part)] === part)
      return `${catalogue.isTask(part) ? "Task" : "Phase"} ${part.id}`
    return part.id || part.title.slice(0, 40)
  }
  const cycles = [
    ...cyclesOf<Part, Link>(links).flatMap((cycle) => cycleFinding(cycle, name)),
    ...todos
      .flatMap((todo) => cyclesOf<Part, Link>(todo.links))
      .flatMap((cycle) => cycleFinding(cycle, ({ id }) => id)),
  ]
  const unknown = statements.flatMap((statement) =>
    [...statement.subjects, ...statement.objects].flatMap((reference) =>
      catalogue.unknownIn(reference).map((id) => {
        const isPassing = statement.relation === "points" || statement.relation === "loosely"
        // A passing "step 2" may count the steps of a list nearby.
        const isDoubtful =
          statement.relation === "names" || (isPassing && (reference.kind === "step" || !catalogue.partAt(statement)))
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

function linksIn(statement: Statement, catalogue: Catalogue): Link[] {
  const { subjects, objects, document, line } = statement
  const here = catalogue.partAt(statement)
  const froms = subjects.length > 0 ? subjects.flatMap((one) => catalogue.partsOf(one)) : here ? [here] : []
  const tos = objects.flatMap((one) => catalogue.partsOf(one))
  // A range or a group that holds the task itself means the others in it.
  const isSelfMeant = statement.relation !== "arrow" && froms.length === 1 && tos.length <= objects.length
  if (froms.length * tos.length > MOST_PAIRS) return []
  return froms.flatMap((from) =>
    tos
      .filter((to) => catalogue.isTask(from) === catalogue.isTask(to) && (from !== to || isSelfMeant))
      .map((to) => ({ from, to, document, line })),
  )
}

function reversed(link: Link): Link {
  return { ...link, from: link.to, to: link.from }
}

function cycleFinding(cycle: Link[], name: (part: Part) => string): CheckFinding[] {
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
