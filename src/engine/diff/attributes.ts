import { join } from "node:path"
import { decodePath, git, gitBytes, joinFields, splitFields } from "../repo/git.ts"
import { scratchFolder } from "../repo/scratch.ts"
import type { FileVersion } from "./entries.ts"

/** What `.gitattributes` says about a file. A field is undefined where it says nothing. */
export interface Attributes {
  generated?: boolean
  vendored?: boolean
  filter?: string
}

const ASKED = ["linguist-generated", "linguist-vendored", "filter"]
const TRUTH: Record<string, boolean | undefined> = { set: true, true: true, unset: false, false: false }

/** Reads the attributes of each path from `commit`, or from the working tree if it is null. */
export async function readAttributes(
  root: string,
  commit: string | null,
  versions: readonly FileVersion[],
): Promise<Map<string, Attributes>> {
  const found = new Map<string, Attributes>()
  if (versions.length === 0) return found
  await using scratch = scratchFolder()
  // A temporary index is used because `check-attr --source` would need git 2.40.
  const env = commit ? { GIT_INDEX_FILE: join(scratch.path, "index") } : {}
  if (commit) await git(root, ["read-tree", "--no-sparse-checkout", commit], { env })
  const args = ["check-attr", "-z", "--stdin", ...(commit ? ["--cached"] : []), ...ASKED]
  const input = joinFields(versions.map(({ rawPath }) => rawPath))
  const fields = splitFields(await gitBytes(root, args, { env, input }))
  // Each attribute takes three fields: the path, its name and its value.
  for (let at = 0; at < fields.length; at += 3 * ASKED.length) {
    const [generated = "", vendored = "", filter = ""] = ASKED.map((_, nth) => fields[at + 3 * nth + 2])
    found.set(decodePath(fields[at] ?? ""), {
      generated: TRUTH[generated],
      vendored: TRUTH[vendored],
      filter: /^(set|unset|unspecified)$/.test(filter) ? undefined : filter,
    })
  }
  return found
}
