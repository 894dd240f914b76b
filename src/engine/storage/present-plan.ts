import { realpathSync, statSync } from "node:fs"
import { resolve } from "node:path"
import { readSpec, specSha256Of } from "../plan/read.ts"
import type { PlanRef, Snapshot } from "../schema/target.ts"
import { type PlanVerdict, type TextHashes, textHashes } from "./verdicts.ts"

/** The plan as it is on disk, to be compared with versions that were judged. Links to one file count as that file. */
export class PresentPlan {
  private readonly realPaths = new Map<string, string>()
  private readonly specs = new Map<string, Promise<{ sha256: string; writtenAt: number } | undefined>>()
  private readonly texts: Map<string, string>

  constructor(
    private readonly root: string,
    readonly ref: PlanRef,
    private readonly snapshot: Snapshot,
  ) {
    this.texts = new Map(
      Object.entries(textHashes(snapshot.documents)).map(([path, hash]) => [this.realPath(path), hash]),
    )
  }

  hasAny(paths: readonly string[]): boolean {
    return paths.some((path) => this.texts.has(this.realPath(path)))
  }

  /** Whether this version and the plan have documents in common, and all of those are the same. */
  overlaps(texts: TextHashes): boolean {
    const common = Object.keys(texts).filter((path) => this.hasAny([path]))
    return common.length > 0 && common.every((path) => this.texts.get(this.realPath(path)) === texts[path])
  }

  equals(texts: TextHashes): boolean {
    const paths = Object.keys(texts).map((path) => this.realPath(path))
    return this.overlaps(texts) && new Set(paths).symmetricDifference(new Set(this.texts.keys())).size === 0
  }

  hasSupportOf({ supportSha256 }: PlanVerdict): boolean {
    return supportSha256 === undefined || supportSha256 === this.snapshot.supportSha256
  }

  /**
   * Whether a verdict is about the plan as it is. An approval needs the same documents and the same spec. Without a
   * spec of its own, the plan is held to the one that was reviewed. A no is set aside only by a known difference.
   */
  async isJudgedBy(verdict: PlanVerdict): Promise<boolean> {
    const { approved, texts, spec, at } = verdict
    if (!(approved ? this.equals(texts) && this.hasSupportOf(verdict) : this.overlaps(texts))) return false
    const asked = this.ref.spec
    if (!approved) return asked === null || !spec?.sha256 || spec.sha256 === (await this.spec(asked))?.sha256
    if (spec === null) return asked === null
    const present = await this.spec(asked ?? spec.path)
    if (spec.sha256) return spec.sha256 === present?.sha256
    // An older log has no hash of the spec, so the same files must not have been written since the review.
    return this.realPath(asked ?? spec.path) === this.realPath(spec.path) && (present?.writtenAt ?? Infinity) <= at
  }

  private spec(path: string): Promise<{ sha256: string; writtenAt: number } | undefined> {
    return this.specs.getOrInsertComputed(path, async () => {
      const documents = await readSpec(this.root, { ...this.ref, spec: path }).catch(() => undefined)
      if (!documents) return undefined
      const times = [path, ...documents.map((own) => own.path)].map((own) => statSync(this.realPath(own)).mtimeMs)
      return { sha256: specSha256Of(documents), writtenAt: Math.max(...times) }
    })
  }

  private realPath(path: string): string {
    return this.realPaths.getOrInsertComputed(path, () => {
      try {
        return realpathSync(resolve(this.root, path))
      } catch {
        return resolve(this.root, path)
      }
    })
  }
}
