import { foldersOver, type Tree } from "../tree.ts"
import { isMaking } from "./mention.ts"
import type { Resolved } from "./resolve.ts"

const FEWEST_PEERS = 3
const PRESENT_SHARE = 0.7

/** A diagram or a row of examples whose entries are nearly all there shows the repository as it is. */
export function settledByPeers(mentions: readonly Resolved[]): Resolved[] {
  const unmarked = mentions.filter(({ unmarkedIn, shape }) => unmarkedIn && shape === "file")
  const current = new Set(
    [...Map.groupBy(unmarked, ({ unmarkedIn }) => unmarkedIn).values()].flatMap((peers) => {
      const absent = peers.filter(({ matches }) => matches.length === 0)
      const present = peers.length - absent.length
      return present >= FEWEST_PEERS && present >= (peers.length - 1) * PRESENT_SHARE ? absent : []
    }),
  )
  return mentions.map((mention) => (current.has(mention) ? { ...mention, stance: "names" } : mention))
}

/** The folders that are not there, and that the plan fills: it makes something in them, or names several files. */
export function foldersToCome(mentions: readonly Resolved[], tree: Tree): Set<string> {
  const firstNames = new Map<string, string>()
  const folders = new Set<string>()
  for (const { path, stance, matches, shape } of mentions) {
    if (matches.length > 0 || shape !== "file") continue
    for (const folder of foldersOver(path)) {
      if (tree.endingIn(folder).length > 0) break
      if (isMaking(stance) || (firstNames.get(folder) ?? path) !== path) folders.add(folder)
      firstNames.set(folder, path)
    }
  }
  return folders
}
