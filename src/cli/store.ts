import { findRoot } from "../engine/repo/root.ts"
import { openStore, type Store } from "../engine/storage/store.ts"
import type { Invocation } from "./commands.ts"

/** Opens the run store of the repository that the command is about. */
export function storeOf({ cwd, flags, env }: Invocation): Store {
  return openStore(findRoot(cwd, flags.repo ?? null), env)
}
