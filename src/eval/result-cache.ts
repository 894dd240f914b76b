import { existsSync, readFileSync, rmSync } from "node:fs"
import { join } from "node:path"
import { z } from "zod"
import { UserError } from "../engine/base/errors.ts"
import { writeAtomically } from "../engine/repo/atomic.ts"
import { makePrivateDir, shortHash } from "../engine/storage/store.ts"
import { FinishedReview, type ModelArm } from "./arms/arm.ts"
import type { EvalCase } from "./cases.ts"

const FORMAT = 1
const WAY_OUT = "Delete it, or add --fresh to measure everything again."

/** Keeps what was paid for, apart from the user's runs. `methods` holds all that decides an arm's result but the case. */
export class ResultCache {
  constructor(
    private readonly home: string,
    private readonly methods: Record<ModelArm, string>,
  ) {}

  /** For work that is under way. */
  folderOf(one: EvalCase, arm: ModelArm): string {
    return join(this.home, "eval", `${arm}-${shortHash(this.methods[arm])}-${one.sha256.slice(0, 16)}`)
  }

  read(one: EvalCase, arm: ModelArm): FinishedReview | undefined {
    const file = `${this.folderOf(one, arm)}.json`
    return existsSync(file) ? readResult(file) : undefined
  }

  keep(one: EvalCase, arm: ModelArm, result: FinishedReview): void {
    const folder = this.folderOf(one, arm)
    makePrivateDir(join(this.home, "eval"))
    writeAtomically(`${folder}.json`, Buffer.from(JSON.stringify({ format: FORMAT, ...result })), 0o600)
    rmSync(folder, { recursive: true, force: true })
  }

  forget(one: EvalCase, arm: ModelArm): void {
    const folder = this.folderOf(one, arm)
    for (const path of [folder, `${folder}.json`]) rmSync(path, { recursive: true, force: true })
  }
}

export function readResult(file: string): FinishedReview {
  let stored: unknown
  try {
    stored = JSON.parse(readFileSync(file, "utf8"))
  } catch {
    throw new UserError(`The stored result ${file} cannot be read. ${WAY_OUT}`)
  }
  const format = z.object({ format: z.number() }).safeParse(stored).data?.format
  if (format !== undefined && format !== FORMAT)
    throw new UserError(`${file} has format ${format}, and this version reads ${FORMAT}. Upgrade review-tui.`)
  const result = FinishedReview.safeParse(stored).data
  if (!result || format === undefined) throw new UserError(`The stored result ${file} is damaged. ${WAY_OUT}`)
  return result
}
