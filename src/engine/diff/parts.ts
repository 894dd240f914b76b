import { linesOf } from "./lines.ts"
import { type ChangedFile, type Diff, type Hunk, PART_BYTES } from "./schema.ts"

/** A third of the context at four bytes a token, which leaves room to look things up. */
export function partBytesFor(contextTokens: number | null | undefined): number {
  return Math.min(PART_BYTES, Math.floor(((contextTokens ?? Infinity) * 4) / 3))
}

const LINE_OVERHEAD = 6
const FILE_OVERHEAD = 50

const known = new WeakMap<Diff, ChangedFile[][]>()

function sizeOf({ path, hunks }: ChangedFile): number {
  const lines = hunks.flatMap((hunk) => hunk.lines)
  return lines.reduce((sum, line) => sum + Buffer.byteLength(line) + LINE_OVERHEAD, path.length + FILE_OVERHEAD)
}

/** Every line of the diff is in exactly one part. Files stay in order of path, and whole unless one fills a part. */
export function partsOf(diff: Diff): ChangedFile[][] {
  const parts =
    known.get(diff) ??
    packed(
      diff.files.flatMap((file) => piecesOf(file, diff.partBytes)),
      diff.partBytes,
      sizeOf,
    )
  known.set(diff, parts)
  return parts
}

function packed<Item>(items: readonly Item[], most: number, size: (item: Item) => number): Item[][] {
  const groups: Item[][] = []
  let room = 0
  for (const item of items) {
    const needed = size(item)
    if (groups.length === 0 || needed > room) {
      groups.push([])
      room = most
    }
    groups.at(-1)?.push(item)
    room -= needed
  }
  return groups
}

function piecesOf(file: ChangedFile, most: number): ChangedFile[] {
  if (sizeOf(file) <= most) return [file]
  const lines = file.hunks.flatMap((hunk) => linesOf(hunk).map((line) => ({ ...line, hunk })))
  return packed(lines, most, ({ text }) => Buffer.byteLength(text) + 1 + LINE_OVERHEAD).map((piece) => ({
    ...file,
    hunks: [...Map.groupBy(piece, ({ hunk }) => hunk).values()].map(
      (same): Hunk => ({ start: same[0]?.number ?? 1, lines: same.map(({ sign, text }) => sign + text) }),
    ),
  }))
}
