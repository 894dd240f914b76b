import { dirname, join } from "node:path"
import type { Texts } from "../repo/texts.ts"
import type { Document, Snapshot } from "../schema/target.ts"

const FILES = ["boundary_map.json", "e2e_features.json"]
const SPEAKS_OF_VERIFYING =
  /\b(verif|validat|tests?\b|testing|acceptance|success criteria|done when|definition of done|expect)|検証|テスト|验证|测试|验收/i

/** Reads the files that define the plan's success criteria, from beside the plan or else from the repository's root. */
export function successFiles(planPath: string, texts: Texts): Document[] {
  return FILES.flatMap((name) =>
    [join(dirname(planPath), name), name]
      .map((path) => ({ path, text: texts.read(path) }))
      .filter((found): found is Document => found.text !== undefined)
      .slice(0, 1),
  )
}

/** Returns a warning if the plan never says how it will be verified and no file defines its success criteria. */
export function verificationReminder({ documents }: Snapshot, texts: Texts): string | undefined {
  if (documents.some(({ text }) => SPEAKS_OF_VERIFYING.test(text))) return undefined
  if (successFiles(documents[0]?.path ?? "", texts).length > 0) return undefined
  return "The plan does not say how it will be verified. Add a check that can be run, and the result to expect."
}
