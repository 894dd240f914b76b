import { basename, isAbsolute, posix } from "node:path"
import { endingsOf, foldersOver } from "../../../base/paths.ts"
import type { Repository } from "../repository.ts"
import type { Mention } from "./mention.ts"

/** A mention with the existing files or folders that it may mean. `matches` is empty if the path does not exist. */
export type PathMatch = Mention & { matches: readonly string[] }

const COMPILED = /\.([cm]?)js(x?)$/

/** Looks a mention up. Its path may start at the root, the plan's folder or a package, or may be just a name. */
export function matchPath(mention: Mention, repository: Repository): PathMatch {
  const path = withinRoot(mention, repository)
  // An unfamiliar extension still marks a file if the repository has files with it.
  const isFile =
    mention.shape === "unclear" && /\.[a-z]+$/.test(path) && repository.tree.hasExtension(posix.extname(path).slice(1))
  const matches = matchesOf({ ...mention, path }, repository)
  return { ...mention, path, shape: isFile ? "file" : mention.shape, matches }
}

/** Finds the existing folders that may be a missing path's parent folder. */
export function parentFolders({ path, document }: Mention, { tree }: Repository): readonly string[] {
  const folder = posix.dirname(path)
  if (folder === ".") return []
  const exact = [folder, posix.join(posix.dirname(document.path), folder)].find((home) => tree.has(home))
  return exact ? [exact] : tree.endingIn(folder)
}

/** Whether the path starts in a folder that the repository has. */
export function isAnchored({ path }: Mention, { tree }: Repository): boolean {
  const top = foldersOver(path).at(-1)
  return top !== undefined && tree.endingIn(top).length > 0
}

function withinRoot({ path, document, form }: Mention, { root, tree }: Repository): string {
  if (path.startsWith("../") && !isAbsolute(document.path)) {
    return form === "link" || tree.has(posix.join(posix.dirname(document.path), path))
      ? posix.join(posix.dirname(document.path), path)
      : path
  }
  if (path.startsWith(`${root}/`)) return path.slice(root.length + 1)
  // The path may include the repository's name, as in a checkout on another machine or at the top of a diagram.
  const name = `/${basename(root)}/`
  const at = `/${path}`.indexOf(name)
  const inside = path.slice(at + name.length - 1)
  const isCheckout = (at === 0 && !tree.has(basename(root))) || (at > 0 && path.startsWith("/"))
  if (isCheckout && tree.has(inside.split("/", 1)[0] ?? "")) return inside
  return path.startsWith("/") && tree.has(posix.dirname(path.slice(1))) ? path.slice(1) : path
}

function matchesOf({ path, document, shape, form }: Mention, { tree }: Repository): readonly string[] {
  const beside = posix.join(posix.dirname(document.path), path).normalize()
  const exact = (form === "link" ? [beside, path] : [path, beside]).find((place) => tree.has(place))
  if (exact !== undefined) return [exact]
  const ending = path.replace(/^(?:\.\.\/)+|^\//, "")
  const found = tree.endingIn(ending)
  if (found.length > 0) return found
  // TypeScript imports name the compiled .js file, so the .ts source is tried.
  if (COMPILED.test(path) && /^\./.test(path)) return tree.endingIn(ending.replace(COMPILED, ".$1ts$2"))
  if (shape !== "file" || form !== "diagram") return []
  // A diagram may give the root folder any name, so the path is tried without its first part.
  return endingsOf(ending)
    .slice(1, 2)
    .filter((rest) => rest.includes("/") && tree.has(rest))
}
