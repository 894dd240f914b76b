import { lstatSync, readFileSync } from "node:fs"
import { join } from "node:path"
import type { Routes } from "../../config/routes.ts"
import { sha256 } from "../../engine/base/text/hash.ts"
import { readSpec } from "../../engine/plan/read.ts"
import { listFiles } from "../../engine/repo/files.ts"
import { openTarget } from "../../engine/runtime/open-target.ts"
import type { Settings } from "../../engine/schema/settings.ts"
import type { Store } from "../../engine/storage/store.ts"
import { currentTurns, lastMessageId } from "./rules.ts"
import type { Basis, Conversation } from "./schema.ts"

/** Beyond these, a file's size and time stand for its content. */
const READ = { files: 5000, bytes: 256 * 1024 }

export async function basisOf(
  store: Store,
  conversation: Conversation,
  settings: Partial<Settings>,
  routes: Routes | undefined,
): Promise<Basis> {
  const { target } = conversation.request
  const [snapshot, spec, files] = await Promise.all([
    openTarget(store.root, target).then((opened) => opened.read()),
    target.kind === "plan" ? readSpec(store.root, target) : [],
    listFiles(store.root),
  ])
  const own = new Set(snapshot.documents.map(({ path }) => path))
  const paths = files
    .filter((path) => !own.has(path))
    .map((path) => join(store.root, path))
    .filter((path) => !path.startsWith(`${store.home}/`))
  const repository = paths.map((path) => [path, stampOf(path, paths.length <= READ.files)])
  const answers = currentTurns(conversation).flatMap(({ kind, text }) => (kind === "answer" ? [text] : []))
  const { workflow, depth, reviewers } = settings
  const models = routes && [routes.usual, ...routes.byRole]
  return {
    text: snapshot.sha256,
    message: lastMessageId(conversation),
    world: sha256(JSON.stringify([repository, spec, answers, workflow, depth, reviewers, models])),
  }
}

function stampOf(path: string, mayRead: boolean): string {
  try {
    const stat = lstatSync(path)
    const reads = mayRead && stat.isFile() && stat.size <= READ.bytes
    return reads ? String(Bun.hash(readFileSync(path))) : `${stat.size}:${stat.mtimeMs}`
  } catch {
    return "unreadable"
  }
}
