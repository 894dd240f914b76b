import { readFile } from "node:fs/promises"
import { join } from "node:path"
import type { Environment } from "../../engine/base/environment.ts"
import { parseJson } from "../json.ts"
import { sleep, unlessAborted } from "../waiting.ts"
import { codexHome } from "./config.ts"

/** Codex refreshes a token that has less than this long to live. */
const MARGIN_MS = 5 * 60_000
const LONGEST_WAIT_MS = 15_000
const POLL_MS = 100

/** The refresh under way for each login file. */
const refreshes = new Map<string, Promise<void>>()

async function isExpiring(file: string): Promise<boolean> {
  const login = Object(parseJson(await readFile(file, "utf8").catch(() => "")))
  const claims = String(login.tokens?.access_token).split(".")[1] ?? ""
  const { exp } = Object(parseJson(Buffer.from(claims, "base64url").toString()))
  return typeof exp === "number" && exp * 1000 < Date.now() + MARGIN_MS
}

async function untilRefreshed(file: string, signal: AbortSignal): Promise<void> {
  while (!signal.aborted && (await isExpiring(file))) await sleep(POLL_MS, signal)
}

/**
 * Waits until this call may start Codex. A ChatGPT refresh token may be used once, and Codex takes no lock, so agents
 * that start together would all send the same one. While the login is about to expire, one call goes ahead and the
 * others wait until it has stored a new token or has `ended`.
 */
export async function awaitTokenRefresh(env: Environment, ended: AbortSignal): Promise<void> {
  const file = join(codexHome(env), "auth.json")
  if (!(await isExpiring(file))) return
  const underWay = refreshes.get(file)
  if (underWay) return unlessAborted(ended, underWay)
  const refresh = untilRefreshed(file, AbortSignal.any([ended, AbortSignal.timeout(LONGEST_WAIT_MS)]))
  refreshes.set(
    file,
    refresh.finally(() => refreshes.delete(file)),
  )
}
