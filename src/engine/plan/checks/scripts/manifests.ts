import { posix } from "node:path"
import { z } from "zod"
import type { Repository } from "../repository.ts"
import type { Runner } from "./calls.ts"

/** A file that defines scripts. `isOpen` means that `names` may be incomplete. `programs` are its dependencies. */
export type Manifest = { path: string; names: string[]; programs: string[]; isOpen: boolean }

export const FILE_NAMES: Record<Runner, string[]> = {
  package: ["package.json"],
  make: ["Makefile", "makefile", "GNUmakefile"],
  just: ["justfile", "Justfile", ".justfile"],
}
const Keys = z.record(z.string(), z.unknown()).catch({}).transform(Object.keys)
const Package = z.object({ scripts: Keys, dependencies: Keys, devDependencies: Keys })
const MOST_INCLUDES = 50

export function manifestsOf(runner: Runner, repository: Repository): Manifest[] {
  return FILE_NAMES[runner]
    .flatMap((name) => repository.tree.endingIn(name))
    .map((path) => ({ path, programs: [], ...READERS[runner](path, repository) }))
}

type Reader = (path: string, repository: Repository) => Pick<Manifest, "names" | "isOpen"> & { programs?: string[] }

const READERS: Record<Runner, Reader> = {
  package(path, repository) {
    try {
      const { scripts, dependencies, devDependencies } = Package.parse(JSON.parse(repository.textOf(path) ?? ""))
      return { names: scripts, programs: [...dependencies, ...devDependencies], isOpen: false }
    } catch {
      return { names: [], isOpen: true }
    }
  },
  make(path, repository) {
    const files = new Set([path])
    const names: string[] = []
    let isOpen = false
    for (const file of files) {
      const text = repository.textOf(file)
      isOpen ||= text === undefined || /^\$[({](?:eval|foreach|call) |^\.DEFAULT:/m.test(text)
      for (const [, targets = ""] of (text ?? "").matchAll(/^(?!\t)([^:=#\n]{1,400})::?(?!:?=)/gm))
        names.push(...targets.trim().split(/\s+/))
      for (const [, listed = ""] of (text ?? "").matchAll(/^[-s]?include (.+)/gm)) {
        const included = listed
          .trim()
          .split(/\s+/)
          .filter((name) => !name.includes(".env"))
        for (const name of included) if (files.size < MOST_INCLUDES) files.add(posix.join(posix.dirname(path), name))
      }
    }
    return { names, isOpen: isOpen || names.some((name) => name.includes("$") && !/[/.]/.test(name)) }
  },
  just(path, repository) {
    const text = repository.textOf(path)
    const recipes = (text ?? "").matchAll(/^alias ([\w-]+)|^@?([\w-]+)(?: [^:\n]*)?:(?!=)/gm)
    const names = [...recipes].map(([, alias, recipe]) => alias ?? recipe ?? "")
    return { names, isOpen: text === undefined || /^(?:import|mod)\b/m.test(text) }
  },
}

/** Whether a manifest defines a script. A make pattern such as `test-%` matches every name that fits it. */
export function offers({ names }: Manifest, name: string): boolean {
  return names.some((own) => {
    const [start = "", end] = own.split("%")
    return end === undefined ? own === name : name.startsWith(start) && name.endsWith(end)
  })
}
