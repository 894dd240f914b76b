import { join } from "node:path"
import { WHY_SECRET } from "../schema/diff.ts"
import type { Side } from "./entries.ts"
import { asInput, fieldsOf, git, gitBytes, nameOf } from "./git.ts"
import { scratchFolder } from "./scratch.ts"

const ASKED = ["linguist-generated", "linguist-vendored", "filter"]

/** Why `.gitattributes` leaves each path out, as it stands in `commit`, or in the working tree for null. */
export async function markedIn(
  root: string,
  commit: string | null,
  sides: readonly Side[],
): Promise<Map<string, string>> {
  const marked = new Map<string, string>()
  if (sides.length === 0) return marked
  using scratch = scratchFolder()
  // `check-attr --source` would need git 2.40.
  const env = commit ? { GIT_INDEX_FILE: join(scratch.path, "index") } : {}
  if (commit) await git(root, ["read-tree", "--no-sparse-checkout", commit], { env })
  const args = ["check-attr", "-z", "--stdin", ...(commit ? ["--cached"] : []), ...ASKED]
  const fields = fieldsOf(await gitBytes(root, args, { env, input: asInput(sides.map(({ rawPath }) => rawPath)) }))
  for (let at = 0; at < fields.length; at += 3) {
    const [path = "", attribute = "", value = ""] = fields.slice(at, at + 3)
    const why = reasonFor(attribute, value)
    if (why) marked.set(nameOf(path), why)
  }
  return marked
}

function reasonFor(attribute: string, value: string): string | undefined {
  if (attribute !== "filter") return /^(set|true)$/.test(value) ? attribute.replace("linguist-", "") : undefined
  if (value === "lfs") return "stored in Git LFS"
  return /crypt|sops/.test(value) ? WHY_SECRET : undefined
}
