import { posix } from "node:path"
import { endingsOf } from "../../base/paths.ts"

/** An index of the repository's files and folders that finds them by any path suffix. Paths are compared in NFC. */
export class Tree {
  private readonly files = new Map<string, string>()
  private readonly children = new Map<string, string[]>([["", []]])
  private readonly byName = new Map<string, string[]>()
  private readonly endings = new Map<string, Map<string, string[]>>()
  private readonly extensions = new Set<string>()

  constructor(paths: readonly string[]) {
    for (const stored of paths) {
      const path = stored.normalize()
      this.files.set(path, stored)
      this.extensions.add(path.slice(path.lastIndexOf(".") + 1).toLowerCase())
      this.add(path)
    }
  }

  /** Returns a file's path as it is spelled on disk, which may not be in NFC. */
  stored(path: string): string | undefined {
    return this.files.get(path)
  }

  has(path: string): boolean {
    return this.files.has(path) || this.children.has(path)
  }

  hasExtension(extension: string): boolean {
    return this.extensions.has(extension)
  }

  namesIn(folder: string): readonly string[] {
    return this.children.get(folder) ?? []
  }

  /** Finds the files and folders whose path ends in `ending`, matching whole names only. */
  endingIn(ending: string): readonly string[] {
    const name = posix.basename(ending)
    const sameName = this.byName.get(name) ?? []
    if (name === ending || sameName.length === 0) return sameName
    // Thousands of files may be called index.ts, so the suffixes for each name are indexed once, on first use.
    const index = this.endings.get(name) ?? indexOfEndings(sameName)
    this.endings.set(name, index)
    return index.get(ending) ?? []
  }

  private add(path: string): void {
    const cut = path.lastIndexOf("/")
    const folder = path.slice(0, Math.max(0, cut))
    const name = path.slice(cut + 1)
    if (!this.children.has(folder)) this.add(folder)
    append(this.children, folder, name)
    append(this.byName, name, path)
  }
}

export function append<K, V>(lists: Map<K, V[]>, key: K, value: V): void {
  const list = lists.get(key)
  if (list) list.push(value)
  else lists.set(key, [value])
}

function indexOfEndings(paths: readonly string[]): Map<string, string[]> {
  const index = new Map<string, string[]>()
  for (const path of paths) {
    // .NET plans often omit a folder's company prefix, writing Billing/Invoice.cs for Acme.Billing/Invoice.cs.
    const shortened = [...path.matchAll(/(?<=\w)\.(?=[A-Z][^/]*\/)/g)].map(({ index }) => path.slice(index + 1))
    for (const ending of [...endingsOf(path), ...shortened]) append(index, ending, path)
  }
  return index
}
