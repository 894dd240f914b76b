/**
 * Whether a path matches a glob that a user wrote. As in `.gitignore`, a glob that matches a folder matches all that is
 * in it, and one with no slash before its end matches at any depth. A name such as `[id].tsx` also matches itself.
 */
export function matchesGlob(glob: string, path: string): boolean {
  const pattern = glob.replace(/^\.?\/|\/+$/g, "")
  if (pattern === "" || pattern === ".") return true
  const compiled = new Bun.Glob(pattern.replace(/^!/, "\\!"))
  const names = path.split("/")
  const candidates = /\/./.test(glob) ? names.map((_, at) => names.slice(0, at + 1).join("/")) : names
  return candidates.some((candidate) => candidate === pattern || compiled.match(candidate))
}
