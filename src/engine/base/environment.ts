import { homedir } from "node:os"
import { isAbsolute, join } from "node:path"

export type Environment = Record<string, string | undefined>

export function homeOf(env: Environment): string {
  return env.HOME || homedir()
}

/** Returns our folder under an XDG variable or, unless that holds an absolute path, under `usual` in the home folder. */
export function xdgFolder(env: Environment, variable: `XDG_${string}_HOME`, usual: string): string {
  const given = env[variable]
  return join(given && isAbsolute(given) ? given : join(homeOf(env), usual), "review-tui")
}

/** Returns the folder in which Claude Code keeps the user's settings and plans. */
export function claudeFolder(env: Environment): string {
  return env.CLAUDE_CONFIG_DIR || join(homeOf(env), ".claude")
}
