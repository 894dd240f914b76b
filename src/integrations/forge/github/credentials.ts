import type { Environment } from "../../../engine/base/environment.ts"
import { UserError } from "../../../engine/base/errors.ts"
import { findProgram } from "../../../engine/repo/programs.ts"

export const PUBLIC_HOST = "github.com"
const GH_TIMEOUT_MS = 15_000

export interface Credentials {
  apiUrl: string
  token: string | undefined
  /** Tells the user how to supply a token for this host. */
  advice: string
}

/**
 * Finds a host's API and the token for it. `GH_TOKEN` and `GITHUB_TOKEN` go only to GitHub's own hosts and to
 * `GITHUB_API_URL`, since any other host may be a stranger's.
 */
export async function credentialsFor(host: string, env: Environment, root: string): Promise<Credentials> {
  const isHosted = host === PUBLIC_HOST || host.endsWith(".ghe.com")
  const apiUrl = configuredApi(env)?.href ?? (isHosted ? `https://api.${host}` : `https://${host}/api/v3`)
  const names = [
    ...(isHosted || env.GITHUB_API_URL ? ["GH_TOKEN", "GITHUB_TOKEN"] : []),
    ...(isHosted ? [] : ["GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"]),
  ]
  // gh is asked for the login of the host that will get the token, whatever host the pull request's address names.
  const apiHost = new URL(apiUrl).host.replace(/^api\./, "")
  const token = names.map((name) => env[name]?.trim()).find(Boolean) ?? (await tokenOfGh(apiHost, env, root))
  if (token && !/^[!-~]+$/.test(token))
    throw new UserError("The GitHub token holds a space or another stray character.")
  return { apiUrl: apiUrl.replace(/\/+$/, ""), token, advice: `Set ${names[0]}, or run \`gh auth login\`` }
}

export function configuredApi({ GITHUB_API_URL }: Environment): URL | undefined {
  if (!GITHUB_API_URL) return undefined
  const url = URL.parse(GITHUB_API_URL)
  if (url && /^https?:$/.test(url.protocol)) return url
  throw new UserError("GITHUB_API_URL is no web address. It looks like https://HOST/api/v3.")
}

async function tokenOfGh(host: string, env: Environment, root: string): Promise<string | undefined> {
  const gh = findProgram("gh", env, root)
  if (!gh) return undefined
  const child = Bun.spawn([gh, "auth", "token", "--hostname", host], { env, stderr: "ignore", timeout: GH_TIMEOUT_MS })
  const [code, output] = await Promise.all([child.exited, child.stdout.text()])
  return (code === 0 && output.trim()) || undefined
}
