import type { Environment } from "../../engine/base/environment.ts"
import { UserError } from "../../engine/base/errors.ts"
import { currentBranch } from "../../engine/diff/repository.ts"
import { queryGit } from "../../engine/repo/git.ts"
import { type ConnectOptions, connectForge } from "./connect.ts"
import { type Forge, ForgeError, type PullRequest, type RepositoryAddress } from "./forge.ts"
import { configuredApi, PUBLIC_HOST } from "./github/credentials.ts"
import { addressOf, type Remote, remotesOf } from "./remotes.ts"

const NUMBER = /^#?([1-9]\d{0,8})$/
const WEB_ADDRESS = /^(https?:\/\/[^/]+\/[^/]+\/[^/]+)\/pull\/([1-9]\d{0,8})(?:[/?#].*)?$/
const PULL_REF = /^refs\/pull\/(\d+)\//
const OTHER_FORGES = ["gitlab.com", "bitbucket.org", "codeberg.org"]
/** A branch may track one of these only because it started there. */
const TRUNKS = ["main", "master", "trunk", "develop"]

/** Finds the pull request that the user means: by number, by web address, or else that of the current branch. */
export async function locatePullRequest(
  operand: string | undefined,
  options: ConnectOptions,
): Promise<{ forge: Forge; pull: PullRequest }> {
  const { root, env } = options
  const remotes = await remotesOf(root)
  const [, repositoryUrl, inAddress] = WEB_ADDRESS.exec(operand ?? "") ?? []
  const named = repositoryUrl ? addressOf(repositoryUrl) : undefined
  const given = named ? inAddress : NUMBER.exec(operand ?? "")?.[1]
  if (operand !== undefined && !given) {
    throw new UserError(`"${operand}" names no pull request. Give its number, or https://HOST/OWNER/NAME/pull/NUMBER.`)
  }
  const address = named ?? defaultRepository(remotes, env)
  refuseUnknownHost(address.host, remotes, env)
  const forge = await connectForge(address, options)
  const number = given ? Number(given) : await numberOfCheckout(forge, address, remotes, options)
  try {
    return { forge, pull: await forge.pullRequest(number) }
  } catch (error) {
    throw error instanceof ForgeError ? new ForgeError(`${address.repository}#${number}: ${error.message}`) : error
  }
}

function defaultRepository(remotes: readonly Remote[], env: Environment): RepositoryAddress {
  const addresses = remotes.flatMap(({ address }) => address ?? [])
  const remote = addresses.find(({ host }) => !OTHER_FORGES.includes(host)) ?? addresses[0]
  const repository = env.GITHUB_REPOSITORY || remote?.repository
  if (!repository) {
    throw new UserError("No remote is on GitHub. Give the pull request's address, or set GITHUB_REPOSITORY=OWNER/NAME.")
  }
  if (!/^[\w.-]+\/[\w.-]+$/.test(repository)) throw new UserError("GITHUB_REPOSITORY must look like OWNER/NAME.")
  return { host: configuredApi(env)?.host.replace(/^api\./, "") ?? remote?.host ?? PUBLIC_HOST, repository }
}

/** Refuses a host that the user has not shown to be theirs, so that a pasted address cannot draw a token to it. */
function refuseUnknownHost(host: string, remotes: readonly Remote[], env: Environment): void {
  if (OTHER_FORGES.includes(host)) {
    throw new UserError(`${host} is not GitHub. Fetch the branch, and review it with \`review-tui diff\`.`)
  }
  if (host === PUBLIC_HOST || env.GITHUB_API_URL || remotes.some(({ address }) => address?.host === host)) return
  throw new UserError(`No remote of this clone is on ${host}. Run this in a clone from there, or set GITHUB_API_URL.`)
}

async function numberOfCheckout(
  forge: Forge,
  { repository }: RepositoryAddress,
  remotes: readonly Remote[],
  { root, env }: ConnectOptions,
): Promise<number> {
  const branch = await currentBranch(root)
  // `gh pr checkout` may track the pull request's own ref, and GitHub Actions names that ref in the environment.
  const tracked = branch ? await queryGit(root, ["config", `branch.${branch}.merge`]) : env.GITHUB_REF
  const known = PULL_REF.exec(tracked ?? "")?.[1]
  if (known) return Number(known)
  if (!branch) throw new UserError("No branch is checked out. Give the pull request's number.")

  const upstream = tracked?.replace("refs/heads/", "")
  const names = new Set([branch, ...(upstream && !TRUNKS.includes(upstream) ? [upstream] : [])])
  const trackedRemote = await queryGit(root, ["config", `branch.${branch}.remote`])
  const likely = [...remotes.filter(({ name }) => name === trackedRemote), ...remotes]
  const repositories = [...likely.flatMap(({ address }) => address?.repository ?? []), repository]
  for (const name of names) {
    for (const owner of new Set(repositories.map((one) => one.slice(0, one.indexOf("/"))))) {
      const number = await forge.numberOfBranch(owner, name)
      if (number !== undefined) return number
    }
  }
  throw new UserError(
    `${repository} has no open pull request from ${branch}. Give a number, or review the branch with \`review-tui diff\`.`,
  )
}
