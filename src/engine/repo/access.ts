import { existsSync, lstatSync, readlinkSync, realpathSync, statSync } from "node:fs"
import { basename, dirname, isAbsolute, join, relative, resolve } from "node:path"
import { codeOf } from "../base/errors.ts"
import { isArtifact } from "./artifact-folder.ts"
import { isSecret } from "./secrets.ts"

/**
 * A path inside the repository, with symlinks resolved, or the reason for refusing it. `relative` is empty for the
 * root.
 */
export type ResolvedPath = { ok: true; absolute: string; relative: string } | { ok: false; why: string }

const MAX_LINKS = 40

/** Resolves symlinks like realpath, but also works for a path or a link target that does not exist yet. */
function realPath(path: string, links = 0): string {
  if (existsSync(path) && statSync(path).isDirectory()) return realpathSync(path)
  const real = join(realPath(dirname(path), links), basename(path))
  if (!lstatSync(real, { throwIfNoEntry: false })?.isSymbolicLink()) return real
  if (links >= MAX_LINKS) throw Object.assign(new Error("Too many links"), { code: "ELOOP" })
  return realPath(resolve(dirname(real), readlinkSync(real)), links + 1)
}

/** Whether `path` is `folder` or lies inside it. Both are absolute and have no `.` or `..` in them. */
export function isWithin(folder: string, path: string): boolean {
  return path === folder || path.startsWith(folder.endsWith("/") ? folder : `${folder}/`)
}

function isOutside(path: string): boolean {
  return path === ".." || path.startsWith("../") || isAbsolute(path)
}

/**
 * Returns a function that says why agents may not see a path, or undefined if they may. Paths are relative to `root`.
 * It does not follow symlinks, which keeps it quick enough for a whole listing.
 */
export function accessFilter(root: string, hidden: readonly string[]): (path: string) => string | undefined {
  // Paths are compared in lower case, since some file systems ignore case.
  const folders = hidden.map((path) => `${relative(root, resolve(root, path)).toLowerCase()}/`)
  return (path) => {
    if (/(^|\/)\.git(\/|$)/i.test(path)) return "is part of git's own data"
    if (isArtifact(path) || folders.some((folder) => `${path.toLowerCase()}/`.startsWith(folder)))
      return "is not part of this review"
    return isSecret(path) && !isFolderOfCode(root, path) ? "may hold secrets" : undefined
  }
}

/** Whether a path with a secret-looking name is an ordinary folder, such as a package named `credentials`. */
function isFolderOfCode(root: string, path: string): boolean {
  const absolute = join(root, path)
  return !isSecret(`${path}/file`) && existsSync(absolute) && statSync(absolute).isDirectory()
}

/** Resolves `path` through symlinks, and refuses it unless it is inside the repository and agents may see it. */
export function resolveInside(root: string, path: string, hidden: readonly string[] = []): ResolvedPath {
  const refuse = (why: string): ResolvedPath => ({ ok: false, why: `${path} ${why}` })
  try {
    const realRoot = realpathSync(root)
    const isLiteral = !path.includes("\\") || existsSync(resolve(realRoot, path))
    const named = resolve(realRoot, isLiteral ? path : path.replaceAll("\\", "/"))
    const absolute = realPath(named)
    const inside = relative(realRoot, absolute)
    if (isOutside(inside)) return refuse("is outside the repository")
    const whyNot = accessFilter(realRoot, hidden)
    const spelled = relative(realRoot, named)
    const why = whyNot(inside) ?? (isOutside(spelled) ? undefined : whyNot(spelled))
    return why ? refuse(why) : { ok: true, absolute, relative: inside }
  } catch (error) {
    return refuse(`is not a usable path (${codeOf(error) ?? "unreadable"})`)
  }
}
