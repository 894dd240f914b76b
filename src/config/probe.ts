import { mkdtemp, realpath, rm } from "node:fs/promises"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { type ProbeResult, probeServer } from "../backends/api/probe.ts"
import { messageOf } from "../engine/base/errors.ts"
import { prompt } from "../engine/base/prompts.ts"
import type { Backend } from "../engine/schema/backend.ts"
import { type ConfigContext, connect, type Route, serverOptions } from "./connect.ts"
import { isProgram } from "./programs.ts"

const PROGRAM_MS = 120_000
const MOST_USD = 0.5

/** The result of one tiny request on one route. */
export interface Probe {
  backend: string
  model: string
  ok: boolean
  seconds: number
  /** What went wrong, or what is in doubt although the request was answered. */
  message: string | null
}

/** Sends one tiny request on each distinct route, side by side. Nothing of the repository is in it. */
export function probeRoutes(routes: readonly Route[], setup: ConfigContext): Promise<Probe[]> {
  const distinct = new Map(routes.map((route) => [JSON.stringify(route), route]))
  return Promise.all(
    distinct.values().map(async (route) => {
      const backend = await connect(route, setup)
      const began = performance.now()
      const probing = isProgram(route.backend) ? probeProgram(backend) : probeServer(serverOptions(route, setup))
      const { problem, doubt } = await probing.catch((error): ProbeResult => ({ problem: messageOf(error) }))
      const seconds = Math.round((performance.now() - began) / 100) / 10
      const { model } = backend.describe()
      return { backend: route.backend, model, ok: !problem, seconds, message: problem ?? doubt ?? null }
    }),
  )
}

/** Runs Claude Code or Codex once, in an empty folder. */
async function probeProgram(backend: Backend): Promise<ProbeResult> {
  const root = await realpath(await mkdtemp(join(tmpdir(), "review-tui-probe-")))
  const signal = AbortSignal.timeout(PROGRAM_MS)
  const call = { key: "probe", role: "probe", root, hidden: [], system: "", shared: [], instructions: prompt("probe") }
  const hooks = { signal, onActivity() {}, onUsage() {}, budget: () => MOST_USD }
  const result = await backend.run({ ...call, produces: "summary" }, hooks)
  await rm(root, { recursive: true, force: true })
  if (result.ok) return {}
  return { problem: signal.aborted ? `It gave no answer in ${PROGRAM_MS / 1000} s.` : result.failure.message }
}
