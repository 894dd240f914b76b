import { posix } from "node:path"
import { onlyTypoMatch } from "../../../base/text/edit-distance.ts"
import type { Splice } from "../../../schema/findings.ts"
import { distinct, locationKey, replacements } from "../finding.ts"
import type { Repository } from "../repository.ts"
import { plainPath } from "./parse.ts"
import { type PathMatch, parentFolders } from "./resolve.ts"

/** The file that a missing path most likely means. An automatic repair is offered only if `isClear` is true. */
export type Suggestion = { path: string; why: "renamed" | "near" | "elsewhere"; isClear: boolean }

const MOST_NEIGHBOURS = 2000
const RELATED_EXTENSIONS = [/^\.[cm]?[jt]sx?$/, /^\.ya?ml$/, /^\.(?:s?css|less)$/, /^\.mdx?$/, /^\.jsonc?$/]

export function nearFile(mention: PathMatch, repository: Repository): Suggestion | undefined {
  const { tree } = repository
  const { base, name, ext } = posix.parse(mention.path)
  const homes = mention.path.includes("/")
    ? parentFolders(mention, repository)
    : ["", posix.dirname(mention.document.path)]
  const neighbours = distinct(homes.slice(0, 8), String).flatMap((home) =>
    tree
      .namesIn(home)
      .slice(0, MOST_NEIGHBOURS)
      .map((other) => ({ other, path: posix.join(home, other) })),
  )
  const only = (test: (other: string) => boolean): string | undefined => {
    const [one, two] = neighbours.filter(({ other }) => test(other))
    return two ? undefined : one?.path
  }
  const sameExtension = neighbours.map(({ other }) => other).filter((other) => other.endsWith(ext))
  const typoMatch = onlyTypoMatch(base, sameExtension)
  const related = RELATED_EXTENSIONS.find((family) => family.test(ext))
  const near =
    only((other) => other.startsWith(`${name}.`) && (related?.test(other.slice(name.length)) ?? false)) ??
    only((other) => other === typoMatch)
  if (near) return { path: near, why: "near", isClear: true }

  const [sameName, another] = tree.endingIn(base)
  // A generic name such as index.ts is no evidence that a file in another folder is the one that was meant.
  const isDistinctive = !/^(?:index|main|mod|lib|page|route|layout|types|utils|readme|skill|package|__init__)$/i.test(
    name,
  )
  if (sameName && !another && isDistinctive) return { path: sameName, why: "elsewhere", isClear: true }
  const longer = only(
    (other) => name.length > 3 && other.startsWith(name) && other.endsWith(ext) && !/test|spec/i.test(other),
  )
  return longer ? { path: longer, why: "near", isClear: false } : undefined
}

/** Builds edits that point every mention at the suggested path, each in its own style. It edits all or none. */
export function repairsOf(mentions: readonly PathMatch[], from: string, suggestion: string): Splice[] {
  const edits = distinct(mentions, (mention) => `${locationKey(mention)} ${mention.written}`).map((mention) => {
    const spelling = respelled(mention, from, suggestion)
    if (spelling === mention.written) return undefined
    return spelling === undefined ? [] : replacements(mention, mention.written, spelling)
  })
  return edits.some((splices) => splices?.length === 0) ? [] : edits.flatMap((splices) => splices ?? [])
}

function respelled(
  { written, form, document, shape }: PathMatch,
  from: string,
  suggestion: string,
): string | undefined {
  const plain = plainPath(written).replace(/\/$/, "")
  const closing = shape === "folder" ? "/" : ""
  const styled = (path: string): string => (/^[^/]*\\[^/]*$/.test(written) ? path.replaceAll("/", "\\") : path)
  const isSameFolder = `/${posix.dirname(suggestion)}`.endsWith(`/${posix.dirname(from)}`)
  if (isSameFolder || !plain.includes("/")) {
    if (!isSameFolder && form === "diagram") return undefined
    return styled(plain.slice(0, plain.lastIndexOf("/") + 1) + posix.basename(suggestion) + closing)
  }
  if (form === "diagram" && plain !== from) return undefined
  if (plain.startsWith("../")) return posix.relative(posix.dirname(document.path), suggestion) + closing
  return styled((plain.endsWith(from) ? plain.slice(0, -from.length) : "") + suggestion + closing)
}
