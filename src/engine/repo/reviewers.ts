import { existsSync } from "node:fs"
import { readdir } from "node:fs/promises"
import { join } from "node:path"
import { UserError } from "../base/errors.ts"
import { cannotRead, readTextFile } from "../base/text/file.ts"
import { resolveInside } from "./access.ts"

const REVIEWERS = ".review-tui/reviewers"
const USABLE_NAME = /^[\p{L}\p{N}][\p{L}\p{M}\p{N}._-]{0,39}$/u
const RESERVED_NAMES = [
  "fixer",
  "verifier",
  "gate",
  "fix-review",
  "classifier",
  "author",
  "coder",
  "explainer",
  "check",
  "user",
]

export type CustomReviewer = { name: string; instructions: string }

/** Reads one custom reviewer from each `.review-tui/reviewers/NAME.md`, sorted by name. */
export async function readCustomReviewers(root: string): Promise<CustomReviewer[]> {
  if (!existsSync(join(root, REVIEWERS))) return []
  const names = await readdir(join(root, REVIEWERS)).catch((error: unknown) => {
    throw cannotRead(REVIEWERS, error)
  })
  const files = names.filter((name) => /^(?!\.|readme\.md$).*\.md$/is.test(name)).sort()
  return Promise.all(files.map((file) => readReviewer(root, file)))
}

async function readReviewer(root: string, file: string): Promise<CustomReviewer> {
  const path = `${REVIEWERS}/${file}`
  const name = file.slice(0, -".md".length)
  if (!USABLE_NAME.test(name)) {
    throw new UserError(`${path} cannot name a reviewer. Rename it with up to 40 letters, digits, "-", "_" or ".".`)
  }
  if (RESERVED_NAMES.includes(name.toLowerCase())) {
    throw new UserError(`${path} cannot name a reviewer: "${name}" is reserved. Rename the file.`)
  }
  const resolved = resolveInside(root, path)
  if (!resolved.ok) throw new UserError(`${path} cannot be used as a reviewer: ${resolved.why}`)
  const instructions = (await readTextFile(resolved.absolute, path)).text.trim()
  if (instructions === "")
    throw new UserError(`${path} is empty. Write the reviewer's instructions in it, or delete it.`)
  return { name, instructions }
}
