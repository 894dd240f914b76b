import { posix } from "node:path"
import { onlySlipFor } from "../../../base/text/edit-distance.ts"
import type { CheckFinding } from "../../../schema/findings.ts"
import type { Document } from "../../../schema/target.ts"
import { distinct, findingAt, hintAt, keyOfSpot, type Results, replacements } from "../finding.ts"
import { isMaking } from "../paths/mention.ts"
import type { Resolved } from "../paths/resolve.ts"
import type { Repository } from "../repository.ts"
import { namesAddedBy } from "./added.ts"
import { type Call, callsIn, type Runner } from "./calls.ts"
import { FILE_NAMES, type Manifest, manifestsOf, offers } from "./manifests.ts"

const KINDS: Record<Runner, string> = { package: "script", make: "make target", just: "recipe" }
const USUAL_SCRIPT = /:|^(?:build|dev|start|test|lint|format|check|type-?check|e2e|clean|coverage|preview|release)$/
const KNOWN_PROGRAM = /^(?:tsc|tsx|vite|vitest|jest|eslint|prettier|biome|playwright|prisma|next|turbo)$/
const DENIES =
  /\b(?:no|not|never|if|instead of|e\.g|such as)\b(?! (?:errors?|warnings?|failures?|regressions?)\b)[^.,;]{0,40}$/i
const AFTER_RUNNER = /\b(?:npm|pnpm|yarn|bun|g?make|just)\s(?:[^`]*\s)?$/

export function missingScripts(documents: Document[], mentions: Resolved[], repository: Repository): Results {
  const results: Results = { findings: [], hints: [] }
  const calls = documents.flatMap(callsIn)
  const added = calls.length > 0 ? namesAddedBy(documents) : new Set()
  const lines = new Map(documents.map((document) => [document, document.text.split("\n")]))
  const isDenied = ({ document, line, name }: Call): boolean =>
    DENIES.test((lines.get(document)?.[line - 1] ?? "").slice(0, 2000).split(name, 1)[0] ?? "")

  for (const [runner, own] of Map.groupBy(calls, (call) => call.runner)) {
    const manifests = manifestsOf(runner, repository)
    const isManifestNew = mentions.some(
      ({ path, stance, matches }) =>
        isMaking(stance) && matches.length === 0 && FILE_NAMES[runner].includes(posix.basename(path)),
    )
    const reach = (call: Call): Manifest[] => withinReach(call, manifests)
    for (const [name, same] of Map.groupBy(own, (call) => call.name)) {
      if (added.has(name) || (runner === "make" && (name.includes(".") || repository.tree.has(name)))) continue
      const unmet = new Set(
        distinct(same, ({ folder }) => folder)
          .filter((call) => !isOffered(call, reach(call), repository))
          .map(({ folder }) => folder),
      )
      const failing = same.filter(({ folder }) => unmet.has(folder))
      const call = failing.find((one) => !isDenied(one))
      if (!call) continue
      const near = onlySlipFor(name, new Set(reach(call).flatMap(({ names }) => names)))
      const isUnknowable =
        manifests.length === 0 || reach(call).some(({ isOpen }) => isOpen) || (isManifestNew && !near)
      if (isUnknowable || (call.program === "often" && !near && !USUAL_SCRIPT.test(name))) {
        results.hints.push(hintAt(call, `No ${KINDS[runner]} named ${name} was found in the repository.`))
      } else results.findings.push(findingOf(call, failing, reach(call), near))
    }
  }
  return results
}

/** After a `cd`, that folder's manifest; otherwise any, since plans seldom say where they stand. */
function withinReach({ folder }: Call, manifests: Manifest[]): Manifest[] {
  const home = folder === undefined ? undefined : posix.join(folder, ".")
  const own = manifests.filter(({ path }) => posix.dirname(path) === home)
  return own.length > 0 ? own : manifests
}

function isOffered({ name, program }: Call, manifests: Manifest[], repository: Repository): boolean {
  if (manifests.some((manifest) => offers(manifest, name))) return true
  const isProgram = KNOWN_PROGRAM.test(name) || manifests.some(({ programs }) => programs.includes(name))
  return program !== "never" && (isProgram || /\.\w+$/.test(name) || repository.isOnDisk(`node_modules/.bin/${name}`))
}

function findingOf(call: Call, calls: Call[], manifests: Manifest[], near: string | undefined): CheckFinding {
  const { name, runner } = call
  const kind = KINDS[runner]
  const where = manifests.length === 1 ? `${manifests[0]?.path} has no` : `no ${FILE_NAMES[runner][0]} has a`
  return findingAt("missing-script", name, call, {
    title: `There is no ${kind} named ${name}`,
    problem: `The plan runs ${name}, but ${where} ${kind} of that name and no step adds it.${near ? ` The nearest name is ${near}.` : ""}`,
    fix: near ? `Run ${near} instead.` : `Run a ${kind} that exists, or add a step that defines this one.`,
    repair: near ? distinct(calls, keyOfSpot).flatMap((spot) => replacements(spot, name, near, AFTER_RUNNER)) : [],
  })
}
