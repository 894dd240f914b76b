import { Octokit } from "@octokit/core"
import { type PaginateInterface, paginateRest } from "@octokit/plugin-paginate-rest"
import { errorExcerpt } from "../../../backends/secrets.ts"
import { messageOf } from "../../../engine/base/errors.ts"
import { ForgeError, type Refusal } from "../forge.ts"
import type { Credentials } from "./credentials.ts"

const TIMEOUT_MS = 60_000
const MAX_RETRIES = 3
/** A rate limit that lasts longer than this is reported, since the review is kept and can be posted later. */
const MAX_WAIT_SECONDS = 90
/** What GitHub asks a client to wait after a secondary rate limit that names no time. */
const DEFAULT_WAIT_SECONDS = 60
const RETRY_DELAY_MS = 400
const REFUSALS: Record<number, Refusal> = { 403: "denied", 404: "denied", 422: "invalid" }

export type Client = Octokit & { paginate: PaginateInterface }

/** The parts of Octokit's error that are used here. There is no `response` if the connection failed. */
interface RequestFault {
  response?: { status: number; headers: Record<string, string | undefined> }
}

/**
 * Makes an Octokit that waits out short rate limits, repeats what is safe to repeat, and throws only `ForgeError`.
 * A POST that fails in any other way is not repeated, since GitHub may have stored it.
 */
export function createClient(credentials: Credentials, onWait: (message: string) => void): Client {
  const client = new (Octokit.plugin(paginateRest))({
    auth: credentials.token,
    baseUrl: credentials.apiUrl,
    userAgent: "review-tui",
  })
  client.hook.wrap("request", async (send, options) => {
    for (let retries = 0; ; retries++) {
      try {
        options.request = { ...options.request, signal: AbortSignal.timeout(TIMEOUT_MS) }
        const response = await send(options)
        // Octokit hands on a body that was cut short, or a proxy's page, as a string.
        if (typeof response.data !== "object") throw new Error("its answer was incomplete, or not JSON")
        return response
      } catch (error) {
        const { response } = error as RequestFault
        const wait = rateLimitWait(error)
        const isTransient = options.method !== "POST" && (!response || response.status >= 500)
        const mayRetry = retries < MAX_RETRIES && (wait === undefined ? isTransient : wait <= MAX_WAIT_SECONDS)
        const refusal = wait === undefined ? REFUSALS[response?.status ?? 0] : undefined
        if (!mayRetry) throw new ForgeError(explain(error, options.method, credentials), refusal)
        if (wait !== undefined) onWait(`GitHub's rate limit is reached. Waiting ${wait} s.`)
        await Bun.sleep(wait === undefined ? RETRY_DELAY_MS * (retries + 1) : wait * 1000)
      }
    }
  })
  return client
}

/** Returns the seconds until a rate limit ends, or undefined if the error is not a rate limit. */
function rateLimitWait(error: unknown): number | undefined {
  const { status, headers = {} } = (error as RequestFault).response ?? {}
  if (status !== 403 && status !== 429) return undefined
  const [after, reset] = [Number(headers["retry-after"]), Number(headers["x-ratelimit-reset"])]
  if (after >= 0) return after
  if (headers["x-ratelimit-remaining"] === "0" && reset) return Math.max(1, Math.ceil(reset - Date.now() / 1000) + 1)
  return status === 429 || /rate limit/i.test(messageOf(error)) ? DEFAULT_WAIT_SECONDS : undefined
}

function explain(error: unknown, method: string, { apiUrl, token, advice }: Credentials): string {
  const status = (error as RequestFault).response?.status
  // Octokit and Bun end their messages with hints for programmers.
  const said = errorExcerpt(messageOf(error).replace(/ - https:\S+$| For more information, .*/, ""), [token])
  const wait = rateLimitWait(error)
  if (wait !== undefined) {
    return `GitHub's rate limit is reached, for about ${Math.ceil(wait / 60) || 1} min more.${token ? "" : ` ${advice}, to raise it.`}`
  }
  if (status === undefined) return `The connection to ${new URL(apiUrl).host} failed (${said}).`
  if (status === 401) return `GitHub refused the token (${said}). ${advice}.`
  if (REFUSALS[status] !== "denied") return `GitHub answered ${status} (${said}).`
  if (method !== "GET") {
    return `The token cannot write to this pull request (${said}). It needs the permission "pull-requests: write".`
  }
  return token
    ? `GitHub has no such pull request or repository, or the token cannot read it (${said}).`
    : `GitHub has no such pull request or repository in public (${said}). For a private one: ${advice}.`
}
