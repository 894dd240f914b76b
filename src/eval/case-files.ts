import { readdirSync, readFileSync, readlinkSync, statSync } from "node:fs"
import { dirname, isAbsolute, join, resolve } from "node:path"
import { UserError } from "../engine/base/errors.ts"
import { sha256 } from "../engine/base/text/hash.ts"
import { pathFromRoot } from "../engine/repo/root.ts"
import type { Answers } from "./answers.ts"

/** Names that are not part of a case. Git history could hold the corrected plan, and dependencies are large. */
const LEFT_OUT = [".git", "node_modules", ".DS_Store"]
const MAX_FILES = 100_000

export interface CaseFile {
  path: string
  /** The target of a symbolic link, or null for an ordinary file. */
  link: string | null
  sha256: string
  bytes: number
}

/** Lists the files of a case's repository, sorted. `name` is what error messages call the folder. */
export function filesOf(repo: string, name: string): CaseFile[] {
  const files: CaseFile[] = []
  const walk = (folder: string): void => {
    for (const entry of readdirSync(join(repo, folder), { withFileTypes: true })) {
      const path = join(folder, entry.name)
      if (LEFT_OUT.includes(entry.name)) continue
      if (entry.isDirectory()) walk(path)
      else if (entry.isSymbolicLink()) files.push(linkAt(repo, path, name))
      else if (entry.isFile()) files.push(fileAt(repo, path))
      if (files.length > MAX_FILES)
        throw new UserError(`${name} holds more than ${MAX_FILES} files. Keep only what the plan bears on.`)
    }
  }
  walk("")
  return files.sort((a, b) => (a.path < b.path ? -1 : 1))
}

/**
 * Whether a file is a copy of the case's answers, perhaps an older one. That happens when a project that contains its
 * own cases is copied into `repo/`.
 */
export function holdsAnswers(repo: string, { path, link }: CaseFile, { defect }: Answers): boolean {
  if (link !== null || !/\.toml\b/i.test(path)) return false
  const text = readFileSync(join(repo, path), "utf8")
  return text.includes("[[defect]]") && defect.some(({ id }) => text.includes(`"${id}"`) || text.includes(`'${id}'`))
}

function fileAt(repo: string, path: string): CaseFile {
  const absolute = join(repo, path)
  return { path, link: null, sha256: sha256(readFileSync(absolute)), bytes: statSync(absolute).size }
}

function linkAt(repo: string, path: string, name: string): CaseFile {
  const link = readlinkSync(join(repo, path))
  if (isAbsolute(link) || isAbsolute(pathFromRoot(repo, resolve(repo, dirname(path), link))))
    throw new UserError(
      `${join(name, path)} is a link that a copy of the repository cannot follow. Put the file there.`,
    )
  return { path, link, sha256: sha256(`link to ${link}`), bytes: 0 }
}
