import { posix } from "node:path"
import type { Repository } from "../repository.ts"
import type { Made } from "./made.ts"
import { homesOf, isAnchored, type Resolved } from "./resolve.ts"
import { isSource, isTest } from "./spelling.ts"

/** `missing` is a finding and `doubtful` a hint. `at` is the mention that shows it best. */
export type Judgement = { verdict: "missing" | "doubtful"; at: Resolved }

const NEVER_TRACKED =
  /^(?:\/|\.\.\/)|(?:^|\/)(?:node_modules|dist|coverage|tmp|temp|__pycache__|\.venv|\.next|\.git|\.cache)(?:\/|$)|^(?:build|out|target|logs?|vendor)\/|(?:^|\/)\.env(?!.*example)|\.local\.\w+$|\.(?:log|db|sqlite)$/
// Spec-kit's templates list these whether or not a feature has them.
const OPTIONAL_COMPANION = /(?:^|\/)(?:(?:research|data-model|quickstart|tasks|plan|spec|design)\.md|contracts)$/
const USUALLY_NEW =
  /(?:^|\/)(?:migrations?|migrate|\.changeset)\/(?:.*\/)?V?\d|\.(?:svg|png|jpe?g|gif|ico|webp|pdf|snap)$/i
const WRITTEN_BY_HAND = /^(?:(?:Make|Docker|[Jj]ust)file|(?:docker-)?compose\.ya?ml)$/
const USUAL_TOP = /^(?:src|lib|app|bin|cmd|scripts|docs|tests?|\.github)\//
const STAND_IN = /(?:^|\/)(?:foo|bar|baz|my-?\w*|your-?\w*|some-?\w*|example|file|name|[a-z])(?:\.\w+$|\/)/i

/** Judges the mentions of one path that leads nowhere, given in the plan's order. */
export function judge(mentions: readonly Resolved[], made: Made, repository: Repository): Judgement | undefined {
  const [first] = mentions
  if (!first || mentions.every(isOptionalCompanion) || isAbsentByDesign(first, repository)) return undefined
  // Only a file that is there has lines to cite, whatever a sentence nearby says is absent.
  const isCited = mentions.some(({ lines, stance }) => lines && stance !== "absent")
  const makers = made.makersOf(first.path).filter(({ stance }) => !(isCited && stance === "absent"))
  if (makers.some(({ stance }) => stance !== "writes")) return undefined
  const relying = mentions.find(isReliedOn)
  const reading = mentions.find(({ stance, path }) => stance === "reads" && path.includes("/"))
  const isMade = makers.some((maker) => {
    const rival = relying ?? (maker.isInferred || reading?.form === "diagram" ? reading : undefined)
    return !rival || mayPrecede(maker, rival)
  })
  const sure = isMade ? undefined : mentions.find((mention) => isSure(mention, made, repository))
  if (sure) return { verdict: "missing", at: sure }
  const isWorthAHint =
    first.shape === "file" && (isMade ? homesOf(first, repository).length > 0 : isPlausible(first, repository))
  return isWorthAHint ? { verdict: "doubtful", at: first } : undefined
}

function isOptionalCompanion({ path, form, document }: Resolved): boolean {
  const isBeside = !path.includes("/") || posix.dirname(path) === posix.dirname(document.path)
  return (form === "diagram" || (form !== "link" && isBeside)) && OPTIONAL_COMPANION.test(path)
}

function isAbsentByDesign(mention: Resolved, repository: Repository): boolean {
  const { path, shape } = mention
  if (NEVER_TRACKED.test(path)) return true
  const places = [
    path,
    ...homesOf(mention, repository)
      .slice(0, 8)
      .map((home) => `${home}/${posix.basename(path)}`),
  ]
  return places.some(
    (place) => repository.isOnDisk(place) || repository.isIgnored(shape === "file" ? place : `${place}/`),
  )
}

function isReliedOn({ stance, lines }: Resolved): boolean {
  return stance === "edits" || (lines !== undefined && stance !== "aside")
}

/** "Implement it in X" and then "update X" are two steps; "modify X" and then "write the test in X" are one. */
function mayPrecede(maker: Resolved, relying: Resolved): boolean {
  if (maker.form === "diagram" || maker.form === "comment" || relying.lines) return false
  return maker.document === relying.document ? maker.line <= relying.line : relying.form !== "diagram"
}

function isPlausible(mention: Resolved, repository: Repository): boolean {
  return isAnchored(mention, repository) || (isSource(mention) && repository.tree.hasExtension(mention.extension))
}

/** The less the words say, the more the repository must: a folder that is there, with such files in it. */
function isSure(mention: Resolved, made: Made, repository: Repository): boolean {
  const { path, shape, stance, form } = mention
  if (stance === "aside" || stance === "writes") return false
  const hasHome = homesOf(mention, repository).length > 0
  if (shape !== "file") return isReliedOn(mention) && hasHome && form !== "prose" && !mayBeModule(mention, repository)
  if (!path.includes("/")) {
    if (form === "link") return !STAND_IN.test(path)
    const isOurs = WRITTEN_BY_HAND.test(path) || (isSource(mention) && isPlausible(mention, repository))
    return isReliedOn(mention) && isOurs && !made.makesNamesake(path)
  }
  if (isReliedOn(mention)) return stance === "edits" || isAnchored(mention, repository)
  if (STAND_IN.test(path) || made.makesNamesake(path)) return false
  if (stance === "names" && form !== "command" && (isTest(path) || USUALLY_NEW.test(path))) return false
  if (hasHome) return true
  // A folder goes with its last file, so one stray path counts too; a whole absent folder is likelier to be planned.
  const isStray = !made.fillsFolderOf(path)
  if (!isAnchored(mention, repository)) return isStray && stance === "reads" && USUAL_TOP.test(path)
  return isStray || (stance === "reads" && form !== "diagram" && isSource(mention))
}

/** `src/db` and `src/db.connect` may both mean src/db.ts. */
function mayBeModule(mention: Resolved, repository: Repository): boolean {
  const name = posix.basename(mention.path)
  const [home = ""] = homesOf(mention, repository)
  return name.includes(".") || repository.tree.namesIn(home).some((other) => other.startsWith(`${name}.`))
}
