import { queryGit } from "../../engine/repo/git.ts"
import type { RepositoryAddress } from "./forge.ts"
import { PUBLIC_HOST } from "./github/credentials.ts"

/** In a fork's clone, `upstream` is the repository that takes the pull requests. */
const PREFERRED = ["upstream", "github", "origin"]
/** Matches github.com's other names, and the aliases that people give it in `~/.ssh/config`, such as `github-work`. */
const PUBLIC_ALIAS = /^(ssh\.|www\.)?github(\.com)?([-_][\w-]+)?$/

export interface Remote {
  name: string
  /** Undefined for a remote that is no repository on a host, such as a folder. */
  address: RepositoryAddress | undefined
}

/** Lists a clone's remotes, beginning with the one that most likely takes its pull requests. */
export async function remotesOf(root: string): Promise<Remote[]> {
  const listed = (await queryGit(root, ["config", "--get-regexp", String.raw`^remote\..*\.url$`])) ?? ""
  const rank = ({ name }: Remote): number => (PREFERRED.includes(name) ? PREFERRED.indexOf(name) : PREFERRED.length)
  return [...listed.matchAll(/^remote\.(\S+)\.url (.+)$/gm)]
    .map(([, name = "", url = ""]) => ({ name, address: addressOf(url) }))
    .sort((a, b) => rank(a) - rank(b))
}

/** Reads the host and the repository from a web address, an `ssh://` address or git's `user@host:path`. */
export function addressOf(text: string): RepositoryAddress | undefined {
  const url = URL.parse(text.includes("://") ? text : text.replace(/^([^/:]+):\/?/, "ssh://$1/"))
  const repository = url?.pathname.match(/^\/([\w.-]+\/[\w.-]+?)(\.git)?\/?$/)?.[1]
  if (!url?.hostname || !repository) return undefined
  // The port of an SSH address is not that of the web server.
  const host = (url.protocol.startsWith("http") ? url.host : url.hostname).toLowerCase()
  return { host: PUBLIC_ALIAS.test(host) ? PUBLIC_HOST : host, repository }
}
