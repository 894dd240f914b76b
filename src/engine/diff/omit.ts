import { fstatSync, type Stats } from "node:fs"
import { isArtifact } from "../repo/artifact-folder.ts"
import { isSecret } from "../repo/secrets.ts"
import { WHY_OWN, WHY_SECRET } from "../schema/diff.ts"
import { type Attributes, readAttributes } from "./attributes.ts"
import { type DiffEntry, MODES, pathOf, versionsOf } from "./entries.ts"
import { hasGeneratedHeader, whyGeneratedByName } from "./generated.ts"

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
/** A file with a longer line counts as minified. Diffs are split between lines, so a line must fit easily in a part. */
const LONGEST_LINE = 50_000

/**
 * Maps each file that is left out because of its path, mode or attributes to the reason. No file is read. `now` holds
 * the attributes at the end of the change.
 */
export async function omissionsByName(
  root: string,
  base: string,
  entries: readonly DiffEntry[],
  now: ReadonlyMap<string, Attributes>,
): Promise<Map<DiffEntry, string>> {
  const existing = entries.flatMap((entry) => (whyMarked(now.get(pathOf(entry))) && entry.before) || [])
  const earlier = await readAttributes(root, base, existing)
  function whyOmitted(entry: DiffEntry): string | undefined {
    const versions = versionsOf(entry)
    if (versions.some(({ mode }) => mode === MODES.submodule)) return "submodule"
    if (versions.some(({ mode }) => mode === MODES.nested)) return "nested repository"
    if (versions.some(({ path }) => isSecret(path) || /crypt|sops/.test(now.get(path)?.filter ?? ""))) return WHY_SECRET
    // Both names of a rename must be excluded, since moving source into `dist/` still removes it from its old place.
    const byName = versions.map(({ path }) => whyOmittedByName(root, path, now.get(path)))
    if (byName.every(Boolean)) return byName[0]
    // An existing file is left out only if the base marked it too, so a change cannot hide a file by marking it.
    return !entry.before || whyMarked(earlier.get(entry.before.path)) ? whyMarked(now.get(pathOf(entry))) : undefined
  }
  const reasons = entries.map((entry) => [entry, whyOmitted(entry)] as const)
  return new Map(reasons.flatMap(([entry, why]) => (why ? [[entry, why]] : [])))
}

function whyMarked({ generated, vendored, filter }: Attributes = {}): string | undefined {
  if (filter === "lfs") return "stored in Git LFS"
  if (vendored) return "vendored"
  return generated ? "generated" : undefined
}

/** Whether `.gitattributes` says that people write a file, which overrules its name and its header. */
function isHandWritten({ generated, vendored }: Attributes = {}): boolean {
  return generated === false || (vendored === false && !generated)
}

export function whyOmittedByName(root: string, path: string, attributes?: Attributes): string | undefined {
  if (isArtifact(path) || HALF_WRITTEN.test(path)) return WHY_OWN
  return isHandWritten(attributes) ? undefined : whyGeneratedByName(root, path)
}

/**
 * Says why a file is left out because of its content. `texts` holds its old and new versions. All of them must be
 * marked as generated, so a change cannot hide a file by adding the mark.
 */
export function whyOmittedByText(texts: readonly string[], attributes?: Attributes): string | undefined {
  if (texts.some((text) => PRIVATE_KEY.test(text))) return WHY_SECRET
  if (texts.every((text) => REPORTS.some((report) => report.test(text)))) return WHY_OWN
  if (
    texts
      .at(-1)
      ?.split("\n")
      .some((line) => line.length > LONGEST_LINE)
  )
    return "minified"
  return !isHandWritten(attributes) && texts.every(hasGeneratedHeader) ? "generated" : undefined
}

/** Whether a file is this process's stdout or stderr, as with `2> log.txt`. Its growth must not change the diff. */
export function isOwnOutput({ dev, ino }: Stats): boolean {
  return [1, 2].map((descriptor) => fstatSync(descriptor)).some((own) => own.dev === dev && own.ino === ino)
}
