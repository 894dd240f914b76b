import { fstatSync, type Stats } from "node:fs"
import { join } from "node:path"
import { isArtifact } from "../repo/artifact-folder.ts"
import { decodePath, git, gitBytes, joinFields, splitFields } from "../repo/git.ts"
import { scratchFolder } from "../repo/scratch.ts"
import { isSecret } from "../repo/secrets.ts"
import { WHY_OWN, WHY_SECRET } from "../schema/diff.ts"
import type { DiffRef } from "../schema/target.ts"
import { type DiffEntry, type FileVersion, MODES, pathOf, versionsOf } from "./entries.ts"

const LOCK_FILE =
  /(^|\/)([^/]+\.(lock|lockb|lockfile)|[^/]+[-.]lock\.(json|ya?ml|hcl)|npm-shrinkwrap\.json|go\.(work\.)?sum|Package\.resolved)$/
const GENERATED_FOLDER = /(^|\/)(node_modules|__pycache__|__generated__|\.venv|dist)\//
const GENERATED_NAME = /(\.min\.(js|css)|\.(js|css|mjs|ts)\.map|\.pb\.(go|cc|h)|_pb2(_grpc)?\.pyi?|\.generated\.\w+)$/
const GENERATED_MARK = /^\W*(@generated\b|.*\bgenerated\b.*\bdo not edit\b)/im
const HALF_WRITTEN = /(^|\/)\.review-tui-\w+\.tmp$/
const KEY_HEADER = "-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----"
/** Matches a key file or a key's body inside another file, but not code that only mentions the header. */
const PRIVATE_KEY = new RegExp(
  String.raw`^\s*${KEY_HEADER}|${KEY_HEADER}((\\[rn]|\s)+[A-Za-z0-9+/]{16}|((?!-----).){0,160}?[A-Za-z0-9+/]{60})`,
  "s",
)
/** Patterns that recognise review-tui's own saved reports. They list findings, which reviewers must not see. */
const REPORTS = [
  /^\{\s*"version": ?\d+,\s*"run": ?"[\da-f]{6}",\s*"status":/,
  /^\{\s*"\$schema": ?"[^"]*sarif[^"]*",[^[]*\[\s*\{\s*"tool": ?\{\s*"driver": ?\{\s*"name": ?"review-tui"/,
  /^(# )?Review of .*\nRun [\da-f]{6} · /s,
]
const HEADER_LINES = 5
/** A file with a longer line counts as minified. Diffs are split between lines, so a line must fit easily in a part. */
const LONGEST_LINE = 50_000

/** Maps each file that is left out because of its path, mode or attributes to the reason. No file is read. */
export async function omissionsByName(
  root: string,
  { base, head, pull }: Pick<DiffRef, "base" | "head" | "pull">,
  entries: readonly DiffEntry[],
): Promise<Map<DiffEntry, string>> {
  // A pull request's own attributes are under review, so they cannot leave a file out.
  const now = await omissionsByAttribute(root, pull?.base ?? head, entries.flatMap(versionsOf))
  const existing = entries.flatMap((entry) => (now.has(pathOf(entry)) && entry.before) || [])
  const earlier = await omissionsByAttribute(root, base, existing)
  function whyMarked(entry: DiffEntry): string | undefined {
    if (versionsOf(entry).some(({ path }) => now.get(path) === WHY_SECRET)) return WHY_SECRET
    // An existing file is left out only if the base marked it too, so a change cannot hide a file by marking it.
    return !entry.before || earlier.has(entry.before.path) ? now.get(pathOf(entry)) : undefined
  }
  const reasons = entries.map((entry) => [entry, whyOmitted(entry) ?? whyMarked(entry)] as const)
  return new Map(reasons.flatMap(([entry, why]) => (why ? [[entry, why]] : [])))
}

function whyOmitted(entry: DiffEntry): string | undefined {
  const versions = versionsOf(entry)
  if (versions.some(({ mode }) => mode === MODES.submodule)) return "submodule"
  if (versions.some(({ mode }) => mode === MODES.nested)) return "nested repository"
  if (versions.some(({ path }) => isSecret(path))) return WHY_SECRET
  // Both names of a rename must be excluded, since moving source into `dist/` still removes it from its old place.
  return versions.every(({ path }) => whyOmittedByName(path)) ? whyOmittedByName(pathOf(entry)) : undefined
}

export function whyOmittedByName(path: string): string | undefined {
  if (isArtifact(path) || HALF_WRITTEN.test(path)) return WHY_OWN
  if (LOCK_FILE.test(path)) return "lock file"
  return GENERATED_FOLDER.test(path) || GENERATED_NAME.test(path) ? "generated" : undefined
}

/**
 * Says why a file is left out because of its content. `texts` holds its old and new versions. All of them must be
 * marked as generated, so a change cannot hide a file by adding the mark.
 */
export function whyOmittedByText(texts: readonly string[]): string | undefined {
  if (texts.some((text) => PRIVATE_KEY.test(text))) return WHY_SECRET
  if (texts.every((text) => REPORTS.some((report) => report.test(text)))) return WHY_OWN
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

/** Whether a file is this process's stdout or stderr, as with `2> log.txt`. Its growth must not change the diff. */
export function isOwnOutput({ dev, ino }: Stats): boolean {
  return [1, 2].map((descriptor) => fstatSync(descriptor)).some((own) => own.dev === dev && own.ino === ino)
}

const ASKED = ["linguist-generated", "linguist-vendored", "filter"]

/**
 * Maps each path that `.gitattributes` excludes from review to the reason. The attributes are read from `commit`, or
 * from the working tree if it is null.
 */
async function omissionsByAttribute(
  root: string,
  commit: string | null,
  versions: readonly FileVersion[],
): Promise<Map<string, string>> {
  const marked = new Map<string, string>()
  if (versions.length === 0) return marked
  using scratch = scratchFolder()
  // A temporary index is used because `check-attr --source` would need git 2.40.
  const env = commit ? { GIT_INDEX_FILE: join(scratch.path, "index") } : {}
  if (commit) await git(root, ["read-tree", "--no-sparse-checkout", commit], { env })
  const args = ["check-attr", "-z", "--stdin", ...(commit ? ["--cached"] : []), ...ASKED]
  const fields = splitFields(
    await gitBytes(root, args, { env, input: joinFields(versions.map(({ rawPath }) => rawPath)) }),
  )
  for (let at = 0; at < fields.length; at += 3) {
    const [path = "", attribute = "", value = ""] = fields.slice(at, at + 3)
    const why = reasonFor(attribute, value)
    if (why) marked.set(decodePath(path), why)
  }
  return marked
}

function reasonFor(attribute: string, value: string): string | undefined {
  if (attribute !== "filter") return /^(set|true)$/.test(value) ? attribute.replace("linguist-", "") : undefined
  if (value === "lfs") return "stored in Git LFS"
  return /crypt|sops/.test(value) ? WHY_SECRET : undefined
}
