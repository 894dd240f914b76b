import { existsSync } from "node:fs"
import { readdir } from "node:fs/promises"
import { join } from "node:path"
import { UserError } from "../base/errors.ts"
import { cannotRead, readTextFile } from "../base/text/file.ts"
import { splitFrontMatter } from "../base/text/front-matter.ts"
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

export interface CustomReviewer {
  name: string
  instructions: string
  /** The globs of the files that it is for. Without them, it takes part in every review. */
  paths?: string[]
}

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
  const { instructions, paths } = parseReviewer((await readTextFile(resolved.absolute, path)).text.trim(), path)
  if (instructions === "")
    throw new UserError(`${path} is empty. Write the reviewer's instructions in it, or delete it.`)
  return { name, instructions, paths }
}

/** Separates `paths` from the instructions. Front matter without that key is another tool's, and is left as text. */
function parseReviewer(text: string, file: string): Omit<CustomReviewer, "name"> {
  const { yaml, body } = splitFrontMatter(text)
  if (!/^paths\s*:/m.test(yaml)) return { instructions: text }
  const refusal = (cause: string): UserError =>
    new UserError(`${file}: ${cause}. Write each glob in quotes, as in paths: ["**/migrations/**"].`)
  let paths: unknown[]
  try {
    paths = [(Bun.YAML.parse(yaml) as { paths: unknown }).paths].flat()
  } catch {
    throw refusal("its front matter is not valid YAML")
  }
  const isGlob = (value: unknown): value is string => typeof value === "string" && /^[^!\s]/.test(value)
  if (paths.length === 0 || !paths.every(isGlob)) throw refusal('paths must list globs, and none may begin with "!"')
  return { instructions: body.trim(), paths }
}
