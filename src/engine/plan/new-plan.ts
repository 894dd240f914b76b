import { accessSync, constants, existsSync, lstatSync, realpathSync, statSync } from "node:fs"
import { dirname, join, relative, resolve } from "node:path"
import { UserError } from "../base/errors.ts"
import { readContent, whyUnwritable } from "../repo/changes.ts"
import { pathFromRoot } from "../repo/root.ts"
import type { PlanRef } from "../schema/target.ts"
import { foundSpec, givenSpec, type Where } from "./resolve.ts"

/** Where a plan that has yet to be drafted goes, and the hash of the file that it may replace. */
export async function resolveDraft(
  given: string,
  where: Where,
  mayReplace: boolean,
): Promise<{ target: PlanRef; replaces: string | null }> {
  const { root } = where
  const wanted = resolve(where.cwd, given)
  const folder = nearestExisting(dirname(wanted))
  refuseUnwritable(given, folder)
  const file = join(realpathSync(folder), relative(folder, wanted))
  const path = pathFromRoot(root, file)

  const isTaken = lstatSync(file, { throwIfNoEntry: false }) !== undefined
  if (given.endsWith("/") || (isTaken && !statSync(file, { throwIfNoEntry: false })?.isFile())) {
    throw new UserError(`--out ${given} is not a file. Name one, such as ${join(given, "plan.md")}.`)
  }
  if (isTaken && !mayReplace) {
    throw new UserError(`${given} already exists. Name another file, or add --force to replace it.`)
  }
  const why = whyUnwritable(root, path)
  if (why) throw new UserError(`${given} cannot be written: ${why}.`)

  const beside = async (): Promise<string | null> => (existsSync(dirname(file)) ? foundSpec(root, file) : null)
  const spec = where.spec === null ? await beside() : await givenSpec(where.spec, where)
  return {
    target: { kind: "plan", path, spec: spec && pathFromRoot(root, spec) },
    replaces: readContent(root, path)?.sha256 ?? null,
  }
}

function nearestExisting(path: string): string {
  return existsSync(path) ? path : nearestExisting(dirname(path))
}

function refuseUnwritable(given: string, folder: string): void {
  if (!statSync(folder).isDirectory()) throw new UserError(`${given} cannot be written: ${folder} is not a folder.`)
  try {
    accessSync(folder, constants.W_OK)
  } catch {
    throw new UserError(`${given} cannot be written: ${folder} is read-only.`)
  }
}
