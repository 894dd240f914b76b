import { fstatSync, type Stats } from "node:fs"
import { isArtifact } from "../repo/artifact-folder.ts"
import { isSecret } from "../repo/secrets.ts"
import { type Entry, MODES, pathOf, sidesOf } from "./entries.ts"
import { asInput, fieldsOf, gitBytes, nameOf } from "./git.ts"

const LOCK_FILE =
  /(^|\/)([^/]+\.(lock|lockb|lockfile)|[^/]+[-.]lock\.(json|ya?ml|hcl)|npm-shrinkwrap\.json|go\.(work\.)?sum|Package\.resolved)$/
const GENERATED_PLACE = /(^|\/)(node_modules|__pycache__|__generated__|\.venv|dist)\//
const GENERATED_NAME = /(\.min\.(js|css)|\.(js|css|mjs|ts)\.map|\.pb\.(go|cc|h)|_pb2(_grpc)?\.pyi?|\.generated\.\w+)$/
const GENERATED_MARK = /^\W*(@generated\b|.*\bgenerated\b.*\bdo not edit\b)/im
const HALF_WRITTEN = /(^|\/)\.review-tui-\w+\.tmp$/
const PRIVATE_KEY = /^\s*-----BEGIN [A-Z ]*PRIVATE KEY/
const HEADER_LINES = 5
/** A diff is split between lines, so one line must be far smaller than a part. */
const LONGEST_LINE = 50_000

const WHY_SECRET = "may hold secrets"

/** Why each file is left out, where that shows without reading it. */
export async function omissionsByName(root: string, entries: readonly Entry[]): Promise<Map<Entry, string>> {
  const marked = await markedByAttribute(root, entries)
  const reasons = entries.map((entry) => [entry, whyOmitted(entry) ?? marked.get(pathOf(entry))] as const)
  return new Map(reasons.flatMap(([entry, why]) => (why ? [[entry, why]] : [])))
}

function whyOmitted(entry: Entry): string | undefined {
  const sides = sidesOf(entry)
  if (sides.some(({ mode }) => mode === MODES.submodule)) return "submodule"
  if (sides.some(({ mode }) => mode === MODES.nested)) return "nested repository"
  return sides.some(({ path }) => isSecret(path)) ? WHY_SECRET : whyOmittedByName(pathOf(entry))
}

export function whyOmittedByName(path: string): string | undefined {
  if (isArtifact(path) || HALF_WRITTEN.test(path)) return "a review's own output"
  if (LOCK_FILE.test(path)) return "lock file"
  return GENERATED_PLACE.test(path) || GENERATED_NAME.test(path) ? "generated" : undefined
}

async function markedByAttribute(root: string, entries: readonly Entry[]): Promise<Map<string, string>> {
  const input = asInput(entries.map((entry) => sidesOf(entry)[0]?.rawPath ?? ""))
  const asked = ["linguist-generated", "linguist-vendored", "filter"]
  const fields = fieldsOf(await gitBytes(root, ["check-attr", "-z", "--stdin", ...asked], { input }))
  const marked = new Map<string, string>()
  for (let at = 0; at < fields.length; at += 3) {
    const [path = "", attribute = "", value = ""] = fields.slice(at, at + 3)
    if (attribute !== "filter" && /^(set|true)$/.test(value)) marked.set(nameOf(path), attribute.slice(9))
    if (attribute === "filter" && value === "lfs") marked.set(nameOf(path), "stored in Git LFS")
    if (attribute === "filter" && /crypt|sops/.test(value)) marked.set(nameOf(path), WHY_SECRET)
  }
  return marked
}

/** `texts` are the file's versions. A change cannot hide a file from review by marking it as generated. */
export function whyOmittedByText(texts: readonly string[]): string | undefined {
  if (texts.some((text) => PRIVATE_KEY.test(text))) return WHY_SECRET
  if (
    texts
      .at(-1)
      ?.split("\n")
      .some((line) => line.length > LONGEST_LINE)
  )
    return "minified"
  const header = (text: string): string => text.slice(0, 1000).split("\n", HEADER_LINES).join("\n")
  return texts.every((text) => GENERATED_MARK.test(header(text))) ? "generated" : undefined
}

/** With `2> log.txt` inside the repository, the review would otherwise change what it reviews. */
export function isOwnOutput({ dev, ino }: Stats): boolean {
  return [1, 2].map((descriptor) => fstatSync(descriptor)).some((own) => own.dev === dev && own.ino === ino)
}
