import { posix } from "node:path"
import { onlySlipFor } from "../../../base/text/edit-distance.ts"
import type { Splice } from "../../../schema/findings.ts"
import { distinct, keyOfSpot, replacements } from "../finding.ts"
import type { Repository } from "../repository.ts"
import { homesOf, type Resolved } from "./resolve.ts"
import { plainPath } from "./spelling.ts"

/** The file that a missing path most likely means. Only a clear one is worth an edit. */
export type Successor = { path: string; why: "renamed" | "near" | "elsewhere"; isClear: boolean }

const MOST_NEIGHBOURS = 2000
const KIN = [/^\.[cm]?[jt]sx?$/, /^\.ya?ml$/, /^\.(?:s?css|less)$/, /^\.mdx?$/, /^\.jsonc?$/]

export function nearFile(mention: Resolved, repository: Repository): Successor | undefined {
  const { tree } = repository
  const { base, name, ext } = posix.parse(mention.path)
  const homes = mention.path.includes("/") ? homesOf(mention, repository) : ["", posix.dirname(mention.document.path)]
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
  const slip = onlySlipFor(
    base,
    neighbours.map(({ other }) => other).filter((other) => other.endsWith(ext)),
  )
  const kin = KIN.find((family) => family.test(ext))
  const near =
    only((other) => other.startsWith(`${name}.`) && (kin?.test(other.slice(name.length)) ?? false)) ??
    only((other) => other === slip)
  if (near) return { path: near, why: "near", isClear: true }

  const [namesake, another] = tree.endingIn(base)
  // Many projects have one index.ts or README.md, which says nothing about the one that is missing.
  const isTelling = !/^(?:index|main|mod|lib|page|route|layout|types|utils|readme|skill|package|__init__)$/i.test(name)
  if (namesake && !another && isTelling) return { path: namesake, why: "elsewhere", isClear: true }
  const longer = only(
    (other) => name.length > 3 && other.startsWith(name) && other.endsWith(ext) && !/test|spec/i.test(other),
  )
  return longer ? { path: longer, why: "near", isClear: false } : undefined
}

/** Edits that make every mention name `successor`, each in its own style. None if one of them cannot be rewritten. */
export function repairsOf(mentions: readonly Resolved[], from: string, successor: string): Splice[] {
  const edits = distinct(mentions, (mention) => `${keyOfSpot(mention)} ${mention.written}`).map((mention) => {
    const spelling = respelled(mention, from, successor)
    if (spelling === mention.written) return undefined
    return spelling === undefined ? [] : replacements(mention, mention.written, spelling)
  })
  return edits.some((splices) => splices?.length === 0) ? [] : edits.flatMap((splices) => splices ?? [])
}

function respelled({ written, form, document, shape }: Resolved, from: string, successor: string): string | undefined {
  const plain = plainPath(written).replace(/\/$/, "")
  const closing = shape === "folder" ? "/" : ""
  const styled = (path: string): string => (/^[^/]*\\[^/]*$/.test(written) ? path.replaceAll("/", "\\") : path)
  const isSameFolder = `/${posix.dirname(successor)}`.endsWith(`/${posix.dirname(from)}`)
  if (isSameFolder || !plain.includes("/")) {
    if (!isSameFolder && form === "diagram") return undefined
    return styled(plain.slice(0, plain.lastIndexOf("/") + 1) + posix.basename(successor) + closing)
  }
  if (form === "diagram" && plain !== from) return undefined
  if (plain.startsWith("../")) return posix.relative(posix.dirname(document.path), successor) + closing
  return styled((plain.endsWith(from) ? plain.slice(0, -from.length) : "") + successor + closing)
}
