import { posix } from "node:path"
import { onlyTypoMatch } from "../../../base/text/edit-distance.ts"
import type { CheckFinding } from "../../../schema/findings.ts"
import type { Document } from "../../../schema/target.ts"
import { type CheckResults, distinct, findingAt, hintAt, locationKey, replacements } from "../finding.ts"
import { mayCreate } from "../paths/mention.ts"
import type { PathMatch } from "../paths/resolve.ts"
import type { Repository } from "../repository.ts"
import { callsIn, namesAddedBy, type Runner, type ScriptCall } from "./calls.ts"
import { FILE_NAMES, type Manifest, manifestsOf, offers } from "./manifests.ts"

const KINDS: Record<Runner, string> = { package: "script", make: "make target", just: "recipe" }
const USUAL_SCRIPT = /:|^(?:build|dev|start|test|lint|format|check|type-?check|e2e|clean|coverage|preview|release)$/
const KNOWN_PROGRAM = /^(?:tsc|tsx|vite|vitest|jest|eslint|prettier|biome|playwright|prisma|next|turbo)$/
const DENIES =
  /\b(?:no|not|never|if|instead of|e\.g|such as)\b(?! (?:errors?|warnings?|failures?|regressions?)\b)[^.,;]{0,40}$/i
const AFTER_RUNNER = /\b(?:npm|pnpm|yarn|bun|g?make|just)\s(?:[^`]*\s)?$/

/** Reports scripts, make targets and just recipes that the plan runs, but that do not exist and that no step adds. */
export function missingScripts(documents: Document[], mentions: PathMatch[], repository: Repository): CheckResults {
  const results: CheckResults = { findings: [], hints: [] }
  const calls = documents.flatMap(callsIn)
  const added = calls.length > 0 ? namesAddedBy(documents) : new Set()
  const lines = new Map(documents.map((document) => [document, document.text.split("\n")]))
  const isDenied = ({ document, line, name }: ScriptCall): boolean =>
    DENIES.test((lines.get(document)?.[line - 1] ?? "").slice(0, 2000).split(name, 1)[0] ?? "")

  for (const [runner, own] of Map.groupBy(calls, (call) => call.runner)) {
    const manifests = manifestsOf(runner, repository)
    const isManifestNew = mentions.some(
      ({ path, intent, matches }) =>
        mayCreate(intent) && matches.length === 0 && FILE_NAMES[runner].includes(posix.basename(path)),
    )
    const manifestsFor = (call: ScriptCall): Manifest[] => usableManifests(call, manifests)
    for (const [name, same] of Map.groupBy(own, (call) => call.name)) {
      if (added.has(name) || (runner === "make" && (name.includes(".") || repository.tree.has(name)))) continue
      const unmet = new Set(
        distinct(same, ({ folder }) => folder)
          .filter((call) => !isOffered(call, manifestsFor(call), repository))
          .map(({ folder }) => folder),
      )
      const failing = same.filter(({ folder }) => unmet.has(folder))
      const call = failing.find((one) => !isDenied(one))
      if (!call) continue
      const near = onlyTypoMatch(name, new Set(manifestsFor(call).flatMap(({ names }) => names)))
      const isUnknowable =
        manifests.length === 0 || manifestsFor(call).some(({ isOpen }) => isOpen) || (isManifestNew && !near)
      if (isUnknowable || (call.program === "often" && !near && !USUAL_SCRIPT.test(name))) {
        results.hints.push(hintAt(call, `No ${KINDS[runner]} named ${name} was found in the repository.`))
      } else results.findings.push(findingOf(call, failing, manifestsFor(call), near))
    }
  }
  return results
}

/** Picks a call's manifests: that of the folder after a `cd`, or else all, since plans seldom name the folder. */
function usableManifests({ folder }: ScriptCall, manifests: Manifest[]): Manifest[] {
  const home = folder === undefined ? undefined : posix.join(folder, ".")
  const own = manifests.filter(({ path }) => posix.dirname(path) === home)
  return own.length > 0 ? own : manifests
}

function isOffered({ name, program }: ScriptCall, manifests: Manifest[], repository: Repository): boolean {
  if (manifests.some((manifest) => offers(manifest, name))) return true
  // Without a `start` script, npm runs server.js.
  if (
    name === "start" &&
    repository.tree
      .endingIn("server.js")
      .some((path) => repository.tree.has(path.replace(/server\.js$/, "package.json")))
  )
    return true
  const isProgram = KNOWN_PROGRAM.test(name) || manifests.some(({ programs }) => programs.includes(name))
  return program !== "never" && (isProgram || /\.\w+$/.test(name) || repository.isOnDisk(`node_modules/.bin/${name}`))
}

function findingOf(
  call: ScriptCall,
  calls: ScriptCall[],
  manifests: Manifest[],
  near: string | undefined,
): CheckFinding {
  const { name, runner } = call
  const kind = KINDS[runner]
  const where = manifests.length === 1 ? `${manifests[0]?.path} has no` : `no ${FILE_NAMES[runner][0]} has a`
  return findingAt("missing-script", name, call, {
    title: `There is no ${kind} named ${name}`,
    problem: `The plan runs ${name}, but ${where} ${kind} of that name and no step adds it.${near ? ` The nearest name is ${near}.` : ""}`,
    fix: near ? `Run ${near} instead.` : `Run a ${kind} that exists, or add a step that defines this one.`,
    repair: near
      ? distinct(calls, locationKey).flatMap((location) => replacements(location, name, near, AFTER_RUNNER))
      : [],
  })
}
