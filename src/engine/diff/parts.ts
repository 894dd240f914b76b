import { linesOf } from "./lines.ts"
import type { ChangedFile, Diff, Hunk } from "./schema.ts"

/** About 40,000 tokens: what one reviewer reads with care, and leaves it room to look things up. */
export const PART_CHARACTERS = 150_000

const LINE_OVERHEAD = 6
const FILE_OVERHEAD = 50

const known = new WeakMap<Diff, ChangedFile[][]>()

function sizeOf({ path, hunks }: ChangedFile): number {
  const lines = hunks.flatMap((hunk) => hunk.lines)
  return lines.reduce((sum, line) => sum + line.length + LINE_OVERHEAD, path.length + FILE_OVERHEAD)
}

/** Every line of the diff is in exactly one part. Files stay in order of path, and whole unless one fills a part. */
export function partsOf(diff: Diff): ChangedFile[][] {
  const parts = known.get(diff) ?? packed(diff.files.flatMap(piecesOf), sizeOf)
  known.set(diff, parts)
  return parts
}

function packed<Item>(items: readonly Item[], size: (item: Item) => number): Item[][] {
  const groups: Item[][] = []
  let room = 0
  for (const item of items) {
    const needed = size(item)
    if (groups.length === 0 || needed > room) {
      groups.push([])
      room = PART_CHARACTERS
    }
    groups.at(-1)?.push(item)
    room -= needed
  }
  return groups
}

function piecesOf(file: ChangedFile): ChangedFile[] {
  if (sizeOf(file) <= PART_CHARACTERS) return [file]
  const lines = file.hunks.flatMap((hunk) => linesOf(hunk).map((line) => ({ ...line, hunk })))
  return packed(lines, ({ text }) => text.length + 1 + LINE_OVERHEAD).map((piece) => ({
    ...file,
    hunks: [...Map.groupBy(piece, ({ hunk }) => hunk).values()].map(
      (same): Hunk => ({ start: same[0]?.number ?? 1, lines: same.map(({ sign, text }) => sign + text) }),
    ),
  }))
}
