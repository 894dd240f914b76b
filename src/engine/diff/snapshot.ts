import { sha256 } from "../base/text/hash.ts"
import { NUL_NOTE } from "../base/text/stray-nul.ts"
import type { ChangedFile, Diff, Hunk } from "../schema/diff.ts"
import type { DiffRef, Document, Snapshot } from "../schema/target.ts"
import { type DiffEntry, MODES, pathOf, versionsOf } from "./entries.ts"
import { FILTERED_NOTE, isFiltered } from "./filters.ts"
import { hunksBetween } from "./hunks.ts"
import { readPairs, type TextPair } from "./pairs.ts"
import { submodulesWithWork } from "./submodules.ts"
import { changeHashes, WHY_UNCHANGED } from "./unchanged.ts"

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
  const changed = pairs.map((pair, at) => changedFile(pair, hunks[at] ?? []))
  const texts = pairs.flatMap(({ entry: { after: version }, after: text }): Document[] =>
    version && version.mode !== MODES.link ? [{ path: version.path, text }] : [],
  )
  const hashes = ref.since && changeHashes(changed, texts)
  const isNew = ({ path }: { path: string }): boolean => !hashes || hashes.get(path) !== ref.since?.reviewed[path]
  for (const file of changed.filter((one) => !isNew(one))) {
    omitted.push({ path: file.path, why: WHY_UNCHANGED, ...(isFiltered(file) && { withheld: true }) })
  }
  const [files, documents] = [changed.filter(isNew), texts.filter(isNew)]
  return {
    sha256: sha256(JSON.stringify([files, documents, about.plan])),
    documents,
    diff: { files, omitted, ...about },
  }
}

function changedFile({ entry, isFiltered, hasNuls }: TextPair, hunks: Hunk[]): ChangedFile {
  const { before, after } = entry
  const from = before && after && before.path !== after.path ? before.path : null
  const status = from === null ? (before && after ? "modified" : after ? "added" : "deleted") : "renamed"
  const notes = [
    versionsOf(entry)[0]?.mode === MODES.link && "a symbolic link; its text is where it leads",
    before && after && before.mode !== after.mode && `mode ${before.mode} became ${after.mode}`,
    isFiltered && FILTERED_NOTE,
    hasNuls && NUL_NOTE,
  ].filter(Boolean)
  if (status === "modified" && hunks.length + notes.length === 0) notes.push("only line ends or encoding changed")
  return { path: pathOf(entry), status, from, note: notes.join("; "), hunks }
}
