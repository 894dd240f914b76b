import { posix } from "node:path"
import type { Document } from "../../../schema/target.ts"
import { append, endingsOf, foldersOver, type Tree } from "../tree.ts"
import { isMaking } from "./mention.ts"
import type { Resolved } from "./resolve.ts"
import { foldersToCome } from "./sibling-paths.ts"
import { squashed } from "./spelling.ts"

const NAMED_THING =
  /\b(?:create|new|add|implement|introduce|extract|build)\b:? (?:(?:an?|the|new) )*[`*]*([\w-]{4,80})/gi

/** What a plan makes, or knows to be absent. Other mentions of the same file inherit that, however they shorten it. */
export class Made {
  private readonly byPath = new Map<string, Resolved[]>()
  private readonly byEnding = new Map<string, Resolved[]>()
  private readonly things: Set<string>
  private readonly folders: Set<string>

  constructor(
    mentions: readonly Resolved[],
    documents: readonly Document[],
    private readonly tree: Tree,
  ) {
    const seen = new Set<string>()
    for (const mention of mentions) {
      const { stance, path, form, isInferred } = mention
      const kind = `${stance} ${form} ${isInferred} ${path}`
      if (!(isMaking(stance) || stance === "absent") || seen.has(kind)) continue
      seen.add(kind)
      append(this.byPath, path, mention)
      for (const ending of endingsOf(path)) append(this.byEnding, ending, mention)
    }
    this.folders = foldersToCome(mentions, tree)
    this.things = new Set(
      documents.flatMap(({ text }) => [...text.matchAll(NAMED_THING)].map(([, name]) => squashed(name))),
    )
  }

  /** The mentions that make this path, or a new folder above it. */
  makersOf(path: string): Resolved[] {
    const name = posix.basename(path)
    // A name that the repository uses elsewhere, such as index.ts, says little by itself.
    const same =
      this.tree.endingIn(name).length === 0
        ? this.spelled(name)
        : this.spelled(path).filter((maker) => maker.path !== name || path === name || maker.stance === "creates")
    const folders = foldersOver(path).flatMap((folder) =>
      this.spelled(folder).filter(
        ({ matches, stance, form }) => matches.length === 0 && (stance !== "writes" || form !== "diagram"),
      ),
    )
    return [...same, ...folders]
  }

  /** "Create the UserCard component" makes user-card.tsx without naming it. */
  makesNamesake(path: string): boolean {
    return this.things.has(squashed(posix.basename(path).split(".", 1)[0]))
  }

  /** Whether a path lies in a folder that is not there yet, and that the plan fills. */
  fillsFolderOf(path: string): boolean {
    return foldersOver(path).some((folder) => this.folders.has(folder))
  }

  private spelled(path: string): Resolved[] {
    const shorter = endingsOf(path).flatMap((ending) => this.byPath.get(ending) ?? [])
    return [...(this.byEnding.get(path)?.slice(0, 16) ?? []), ...shorter]
  }
}
