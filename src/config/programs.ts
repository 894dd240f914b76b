import type { ProgramStatus } from "../backends/program/options.ts"
import { homeOf } from "../engine/base/environment.ts"
import { UserError } from "../engine/base/errors.ts"
import { findProgram } from "../engine/repo/programs.ts"
import type { ConfigContext } from "./connect.ts"

/** The coding agents that can stand in for the API, in order of preference. Loaded only when used. */
export const PROGRAMS = {
  claude: {
    install: "npm install -g @anthropic-ai/claude-code",
    login: "claude auth login",
    backend: async () => (await import("../backends/claude/backend.ts")).claudeBackend,
    status: async () => (await import("../backends/claude/status.ts")).claudeStatus,
  },
  codex: {
    install: "npm install -g @openai/codex",
    login: "codex login",
    backend: async () => (await import("../backends/codex/backend.ts")).codexBackend,
    status: async () => (await import("../backends/codex/status.ts")).codexStatus,
  },
}

export type ProgramName = keyof typeof PROGRAMS
export const PROGRAM_NAMES = Object.keys(PROGRAMS) as ProgramName[]

export function isProgram(name: string): name is ProgramName {
  return Object.hasOwn(PROGRAMS, name)
}

/** Finds a program's executable. Returns undefined if it is not installed. */
export function programPath(name: ProgramName, { env, root, user }: ConfigContext): string | undefined {
  const command = user.values.backends?.[name]?.command?.replace(/^~(?=\/)/, () => homeOf(env))
  const path = command?.startsWith("/") ? Bun.which(command) : findProgram(command ?? name, env, root)
  if (path || !command) return path ?? undefined
  throw new UserError(`${user.name}: backends.${name}.command names ${command}, which cannot be run. Correct the path.`)
}

const statuses = new WeakMap<ConfigContext["user"], Map<ProgramName, Promise<ProgramStatus>>>()

/** Asks a program for its login status, only once for each reading of the configuration, since it is slow to start. */
export function statusOf(
  name: ProgramName,
  program: string,
  { env, root, user }: ConfigContext,
): Promise<ProgramStatus> {
  const asked = statuses.get(user) ?? new Map<ProgramName, Promise<ProgramStatus>>()
  const status = asked.get(name) ?? PROGRAMS[name].status().then((ask) => ask({ program, env, root }))
  statuses.set(user, asked.set(name, status))
  return status
}

export function loginsAnswered({ user }: ConfigContext): Promise<unknown> {
  return Promise.all(statuses.get(user)?.values() ?? [])
}
