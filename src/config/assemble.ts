import { dirname } from "node:path"
import { withFallback } from "../backends/fallback.ts"
import { PROVIDERS } from "../backends/providers.ts"
import { queued } from "../backends/queue.ts"
import { router } from "../backends/router.ts"
import { KEY_VARIABLES, redacting, Secrets } from "../backends/secrets.ts"
import { UserError } from "../engine/base/errors.ts"
import { Semaphore } from "../engine/base/semaphore.ts"
import type { Backend } from "../engine/schema/backend.ts"
import { type ConfigContext, connect, type Route } from "./connect.ts"
import { keyName } from "./key-name.ts"
import type { Routes } from "./routes.ts"
import type { ServerTable } from "./schema.ts"

/** The queues last for the whole process, since reviews that run side by side use the same server. */
const queues = new Map<string, Semaphore>()

function queueOf(backend: string, { user }: ConfigContext): Semaphore | undefined {
  const parallel = user.values.backends?.[backend]?.parallel
  if (!parallel) return undefined
  const key = JSON.stringify([user.name, backend, parallel])
  if (!queues.has(key)) queues.set(key, new Semaphore(parallel))
  return queues.get(key)
}

/** How long a busy server is waited for when a fallback stands ready, in milliseconds. */
const PATIENCE_WITH_FALLBACK = 30_000

/** Combines all routes into one back end. Roles on the same route share a connection, and so the prompt cache. */
export async function assemble({ usual, byRole, fallback }: Routes, setup: ConfigContext): Promise<Backend> {
  const { name: file, exists, values } = setup.user
  const connectQueued = async (route: Route, patience?: number): Promise<Backend> => {
    const backend = await connect(route, setup, patience)
    const queue = queueOf(route.backend, setup)
    return queue ? queued(backend, queue) : backend
  }
  const spare = fallback && (await connectQueued(fallback).catch(withSettingInError(file, "fallback")))
  const opened = new Map<string, Backend>(spare && [[JSON.stringify(fallback), spare]])
  const open = async (route: Route): Promise<Backend> => {
    const key = JSON.stringify(route)
    const backend =
      opened.get(key) ??
      (spare ? withFallback(await connectQueued(route, PATIENCE_WITH_FALLBACK), spare) : await connectQueued(route))
    opened.set(key, backend)
    return backend
  }
  const first = await open(usual)
  const others = new Map<string, Backend>()
  for (const [role, route] of byRole) {
    const setting = values.roles?.[role] ? keyName("roles", role) : "second_opinion"
    others.set(role, await open(route).catch(withSettingInError(file, setting)))
  }
  const { describe, run } = redacting(router(first, others), secretsOf(setup))
  // Agents must not read the user's file: it may hold keys, and may lie inside a repository of dotfiles.
  const hidden = exists ? [dirname(file)] : []
  return { describe, run: (call, hooks) => run({ ...call, hidden: [...call.hidden, ...hidden] }, hooks) }
}

/** Adds the setting to an error, since the user may have forgotten why that back end is needed. */
function withSettingInError(file: string, setting: string): (error: unknown) => never {
  return (error) => {
    if (!(error instanceof UserError) || error.message.startsWith(file)) throw error
    throw new UserError(`${file}: ${setting} cannot run. ${error.message}`)
  }
}

/** Collects every key that the environment or the user's file holds. */
export function secretsOf({ env, user }: ConfigContext): Secrets {
  const tables: (ServerTable | undefined)[] = Object.values(user.values.backends ?? {})
  const configured = tables.flatMap((table) => [table?.api_key, table?.api_key_env && env[table.api_key_env]])
  const variables = [...KEY_VARIABLES, ...PROVIDERS.values().map(({ keyVariable }) => keyVariable)]
  return new Secrets([...variables.map((variable) => env[variable]), ...configured])
}
