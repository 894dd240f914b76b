import { mkdirSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { pathWithoutAgents } from "./path.ts"

const PATH = pathWithoutAgents()

/** Creates a home folder that holds only a git identity. */
export function makeHome(home: string): void {
  mkdirSync(home, { recursive: true })
  writeFileSync(join(home, ".gitconfig"), "[user]\nname = Test\nemail = test@example.com\n[gc]\nauto = 0\n")
}

/** The whole environment of a test whose home is `home`. Of the user's, only the programs on PATH remain. */
export function cleanEnvironment(home: string): Record<string, string> {
  const { BUN_RUNTIME_TRANSPILER_CACHE_PATH } = process.env
  return {
    PATH,
    HOME: home,
    XDG_STATE_HOME: join(home, "state"),
    XDG_CONFIG_HOME: join(home, "config"),
    GIT_CONFIG_NOSYSTEM: "1",
    TERM: "xterm-256color",
    LANG: "C.UTF-8",
    ...(BUN_RUNTIME_TRANSPILER_CACHE_PATH && { BUN_RUNTIME_TRANSPILER_CACHE_PATH }),
  }
}
