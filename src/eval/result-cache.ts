import { existsSync, rmSync } from "node:fs"
import { join } from "node:path"
import { writeAtomically } from "../engine/repo/atomic.ts"
import { makePrivateDir, shortHash } from "../engine/storage/store.ts"
import { readVersioned, type StoredFormat } from "../engine/storage/versioned.ts"
import { FinishedReview, type ModelArm } from "./arms/arm.ts"
import type { EvalCase } from "./cases.ts"

const FORMAT: StoredFormat = {
  name: "stored result",
  version: 1,
  remedy: "Delete it, or add --fresh to measure everything again.",
}

/**
 * Stores finished reviews, separately from the user's runs, so that none is paid for twice. A result is keyed by the
 * case's hash and by the arm's fingerprint in `methods`.
 */
export class ResultCache {
  constructor(
    private readonly home: string,
    private readonly methods: Record<ModelArm, string>,
  ) {}

  /** Returns the folder that holds an unfinished review's log. */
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
    writeAtomically(`${folder}.json`, Buffer.from(JSON.stringify({ format: FORMAT.version, ...result })), 0o600)
    rmSync(folder, { recursive: true, force: true })
  }

  forget(one: EvalCase, arm: ModelArm): void {
    const folder = this.folderOf(one, arm)
    for (const path of [folder, `${folder}.json`]) rmSync(path, { recursive: true, force: true })
  }
}

export function readResult(file: string): FinishedReview {
  return readVersioned(FORMAT, file, FinishedReview.parse)
}
