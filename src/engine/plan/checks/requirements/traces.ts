import { oneLine } from "../../../base/text/printable.ts"
import type { CheckFinding } from "../../../schema/findings.ts"
import type { Document } from "../../../schema/target.ts"
import { type CheckResults, distinct, findingAt, locationKey } from "../finding.ts"
import { type ProsePassage, passagesOf } from "../passages.ts"
import { citationsIn, namesCitedIn, type RequirementCitation } from "./citations.ts"
import { isRequirementFamily, NAMED, NUMBERED, needsTask, type Requirement, requirementsIn } from "./definitions.ts"

/** A plan without labels such as "Addresses:" is taken to trace requirements if it cites this share of them. */
const TRACED_SHARE = 0.6
const OWN_SECTION = /^\W*(?:\w+ )?(?:requirements?|要件|需求)/i

/** Reports requirements that no task addresses, and cited ids that the spec lacks. The plan may be its own spec. */
export function requirementTraces(documents: Document[], spec: Document[]): CheckResults {
  const results: CheckResults = { findings: [], hints: [] }
  const [main] = documents
  const passages = documents.flatMap(passagesOf)
  const specified = spec.flatMap((document) => requirementsIn(passagesOf(document)))
  const defined = specified.length > 0 ? specified : requirementsIn(passages.filter(isOwnRequirement))
  const all = distinct(defined, ({ key }) => key)
  if (!main || all.length === 0) return results

  const defining = new Set(all.map(locationKey))
  const named = all.filter(({ family }) => family === NAMED)
  const cited = Map.groupBy(
    passages
      .flatMap((passage) => [...citationsIn(passage), ...namesCitedIn(passage, named)])
      .filter((one) => !defining.has(locationKey(one))),
    ({ family }) => family,
  )
  const specCitations = spec.flatMap(passagesOf).flatMap(citationsIn)
  const inSpec = new Set(specCitations.map(({ key }) => key))
  const families = Map.groupBy(all, (one) => one.family)
  for (const [family, requirements] of families) {
    const citations = cited.get(family) ?? []
    const known = new Set(requirements.flatMap(({ key }) => [key, ...parentsOf(key)]))
    const hasCriteria = requirements.some(({ key }) => key.includes("."))
    const isKnown = (key: string): boolean =>
      known.has(key) || inSpec.has(key) || known.has(key.replace(hasCriteria ? /[a-z]$/ : /(?:\.\d+)*[a-z]?$/, ""))
    // "R6" could also be a risk or a research note, so short ids count only after a label.
    const checked = citations.filter(({ isTrace }) => isTrace || (family.length > 1 && family !== NUMBERED))
    const unknown = checked.filter(({ key }) => !isKnown(key))
    for (const citation of distinct(unknown, ({ key }) => key))
      results.findings.push(unknownFinding(citation, requirements))

    const isLabelled = citations.some(({ isTrace }) => isTrace)
    const wanted = requirements.filter((one) => needsTask(one, isLabelled))
    const uncovered = uncoveredAmong(wanted, citations)
    if (citations.length === 0 || uncovered.length === 0) continue
    if (isLabelled || uncovered.length <= wanted.length * (1 - TRACED_SHARE)) {
      const home = (citations.find(({ isTrace }) => isTrace) ?? citations.at(-1))?.document ?? main
      for (const requirement of uncovered) results.findings.push(uncoveredFinding(requirement, home))
    } else {
      const ids = uncovered.slice(0, 30).map(({ id }) => id)
      const text = `The plan cites some requirements, but not ${ids.join(", ")}.`
      results.hints.push({ path: main.path, line: null, text })
    }
  }
  const strays = [...cited.values()].flat().filter(({ family, key, isTrace }) => {
    return isTrace && isRequirementFamily(family) && !families.has(family) && !inSpec.has(key)
  })
  // A plan that cites none of the spec's id families follows another spec, so its ids are not reported.
  if ([...families.keys()].some((family) => cited.has(family)))
    for (const citation of distinct(strays, ({ key }) => key)) results.findings.push(unknownFinding(citation, all))
  return results
}

function isOwnRequirement({ block }: ProsePassage): boolean {
  return [block.section, block.section?.section].some((heading) => OWN_SECTION.test(heading?.text.slice(0, 60) ?? ""))
}

/** Lists the keys that contain this one: `5.3` is part of `5`, and `FR-3b` is part of `FR-3`. */
function parentsOf(key: string): string[] {
  const parent = key.replace(/(?<=\d)(?:[a-z]|\.\d+)$/, "")
  return parent === key ? [] : [parent, ...parentsOf(parent)]
}

/** Finds the requirements that are never cited. One with no cited criteria is returned once, without its criteria. */
function uncoveredAmong(requirements: Requirement[], citations: RequirementCitation[]): Requirement[] {
  const positions = new Map(requirements.map(({ key }, position) => [key, position]))
  const whole = new Set<string>()
  for (const { key, lastKey } of distinct(citations, (one) => `${one.key} ${one.lastKey}`)) {
    whole.add(key)
    const from = positions.get(key)
    if (lastKey === undefined || from === undefined) continue
    for (const inside of requirements.slice(from, (positions.get(lastKey) ?? requirements.length) + 1))
      whole.add(inside.key)
  }
  const touched = new Set([...whole].flatMap(parentsOf))
  const isCovered = (key: string): boolean => touched.has(key) || [key, ...parentsOf(key)].some((one) => whole.has(one))
  return requirements.filter(({ key, parent }) => !isCovered(key) && (parent === undefined || touched.has(parent)))
}

function nameOf(family: string, id: string): string {
  return family === NUMBERED ? `Requirement ${id}` : id
}

function unknownFinding(citation: RequirementCitation, requirements: Requirement[]): CheckFinding {
  const name = nameOf(citation.family, citation.written)
  const [first] = requirements
  return findingAt("unknown-requirement", citation.written, citation, {
    title: `${name} is not among the requirements`,
    problem: `The plan cites ${name}, but ${first?.document.path} has only ${first?.id} to ${requirements.at(-1)?.id}.`,
    fix: "Cite the requirement that is meant, or drop the reference.",
  })
}

function uncoveredFinding({ id, family, text, document, line }: Requirement, home: Document): CheckFinding {
  const name = nameOf(family, id)
  const words = oneLine(text).slice(0, 200).toWellFormed()
  return findingAt(
    "uncovered-requirement",
    id,
    { document: home, line: null },
    {
      title: `No task addresses ${name}`,
      problem: `The plan traces requirements, but never cites ${name} (${document.path}:${line})${words ? `: ${words}` : "."}`,
      fix: `Add a task for ${name}, cite it in the task that meets it, or say why it is left out.`,
    },
  )
}
