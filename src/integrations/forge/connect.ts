import type { Environment } from "../../engine/base/environment.ts"
import { type Forge, ForgeError, type RepositoryAddress } from "./forge.ts"
import { credentialsFor } from "./github/credentials.ts"

export interface ConnectOptions {
  root: string
  env: Environment
  /** Refuses to connect without a token, since posting needs one. */
  toPost?: boolean
  /** Is told why a request is taking long. */
  onWait(message: string): void
}

/** Connects to a repository's forge. Nothing is sent yet, and Octokit is loaded only now. */
export async function connectForge(
  address: RepositoryAddress,
  { root, env, toPost, onWait }: ConnectOptions,
): Promise<Forge> {
  const [credentials, { gitHub }] = await Promise.all([
    credentialsFor(address.host, env, root),
    import("./github/github.ts"),
  ])
  if (toPost && !credentials.token) throw new ForgeError(`Posting needs a GitHub token. ${credentials.advice}.`)
  return gitHub(address, credentials, onWait)
}
