import { UserError } from "../base/errors.ts"
import { decodeText, isText } from "../base/text/decode.ts"
import { sha256 } from "../base/text/hash.ts"
import type { ChangedFile, Diff, Hunk, Omission } from "../schema/diff.ts"
import type { DiffRef, Document, Snapshot } from "../schema/target.ts"
import { readVersions } from "./contents.ts"
import { type DiffEntry, type FileVersion, MODES, pathOf, versionsOf } from "./entries.ts"
import { hunksBetween } from "./hunks.ts"
import { omissionsByName, whyOmittedByText } from "./omit.ts"
import { submodulesWithWork } from "./repository.ts"

const MAX_FILES = 5000

interface TextPair {
  entry: DiffEntry
  before: string
  after: string
}

/** Builds the snapshot of a change. Its hash covers only the reviewed content, so staging or committing keeps it. */
export async function snapshotOf(
  root: string,
  ref: DiffRef,
  unsorted: readonly DiffEntry[],
  about: Omit<Diff, "files" | "omitted">,
): Promise<Snapshot> {
  const entries = unsorted.toSorted((a, b) => (pathOf(a) < pathOf(b) ? -1 : 1))
  const { pairs, omitted } = await readPairs(root, ref, entries)
  if (ref.head === null) {
    const known = new Set(omitted.map(({ path }) => path))
    for (const path of await submodulesWithWork(root)) if (!known.has(path)) omitted.push({ path, why: "submodule" })
  }
  const hunks = await hunksBetween(root, pairs)
  const files = pairs.map(({ entry }, at) => changedFile(entry, hunks[at] ?? []))
  const documents = pairs.flatMap(({ entry: { after: version }, after: text }): Document[] =>
    version && version.mode !== MODES.link ? [{ path: version.path, text }] : [],
  )
  return {
    sha256: sha256(JSON.stringify([files, documents, about.plan])),
    documents,
    diff: { files, omitted, ...about },
  }
}

async function readPairs(
  root: string,
  ref: DiffRef,
  entries: readonly DiffEntry[],
): Promise<{ pairs: TextPair[]; omitted: Omission[] }> {
  const reasons = await omissionsByName(root, ref, entries)
  const wanted = entries.filter((entry) => !reasons.has(entry))
  if (wanted.length > MAX_FILES) {
    throw new UserError(
      `This change touches ${wanted.length} files, and the limit is ${MAX_FILES}. Name a narrower range, or add what is not source to .gitignore.`,
    )
  }
  const contents = await readVersions(root, wanted.flatMap(versionsOf))
  const pairs: TextPair[] = []
  const omitted: Omission[] = []
  for (const entry of entries) {
    const pair = reasons.get(entry) ?? pairOf(entry, contents)
    if (typeof pair === "string") omitted.push({ path: pathOf(entry), why: pair })
    else if (pair) pairs.push(pair)
  }
  return { pairs, omitted }
}

/**
 * Decodes both versions of a file. Returns a string with the reason if the file is left out, or undefined if git listed
 * it but nothing changed.
 */
function pairOf(entry: DiffEntry, contents: ReadonlyMap<FileVersion, Buffer | string>): TextPair | string | undefined {
  const { before, after } = entry
  const [old, present] = [before, after].map((version) => (version ? contents.get(version) : undefined))
  if (typeof present === "string") return present
  if (typeof old === "string") return old
  if (old && present?.equals(old) && before?.path === after?.path && before?.mode === after?.mode) return undefined
  const isReadable = (bytes: Buffer | undefined): boolean => !bytes?.length || isText(bytes)
  if (!isReadable(present ?? old)) return "binary"
  const textOf = (bytes: Buffer | undefined): string => (bytes?.length && isText(bytes) ? decodeText(bytes, "") : "")
  const pair = { entry, before: textOf(old), after: textOf(present) }
  return whyOmittedByText([...(old ? [pair.before] : []), ...(present ? [pair.after] : [])]) ?? pair
}

function changedFile(entry: DiffEntry, hunks: Hunk[]): ChangedFile {
  const { before, after } = entry
  const from = before && after && before.path !== after.path ? before.path : null
  const status = from === null ? (before && after ? "modified" : after ? "added" : "deleted") : "renamed"
  const notes = [
    versionsOf(entry)[0]?.mode === MODES.link && "a symbolic link; its text is where it leads",
    before && after && before.mode !== after.mode && `mode ${before.mode} became ${after.mode}`,
  ].filter(Boolean)
  if (status === "modified" && hunks.length + notes.length === 0) notes.push("only line ends or encoding changed")
  return { path: pathOf(entry), status, from, note: notes.join("; "), hunks }
}
